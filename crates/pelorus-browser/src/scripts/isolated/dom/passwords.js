// The one definition of a password field.

/** Fields that have been password fields, which a "show password" button turns into plain ones. @type {WeakSet<Element>} */
const passwords = new WeakSet();

/** @param {Element} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password") passwords.add(element);
  if (passwords.has(element)) return true;
  // Drop-downs claim to be for a new password, to keep the browser's own suggestions away.
  if (/\b(?:current|new)-password\b/i.test(element.autocomplete) && element.role !== "combobox") return true;
  return !["", "none"].includes(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
}
