// The form in which a walk reports one node. `facts.rs` in pelorus-aria reads it, and explains each part.
/* global REF_ATTRIBUTE, ariaDefaults, getAttribute, getAttributeNames, listeners, readControl, standsOverMask */
/* exported Flag, CONTROL_TAGS, extraOf, shorten, readClasses, readElement */

/**
 * The depth, the element's number (0 for text), the tag or text, flags, attributes, and rarer facts.
 * @typedef {[number, number, string, number, string[], Record<string, any> | null]} Item
 */

const Flag = {
  block: 1,
  unrendered: 1 << 1,
  invisible: 1 << 2,
  clipped: 1 << 3,
  pointer: 1 << 4,
  grab: 1 << 5,
  scrolls: 1 << 6,
  focused: 1 << 7,
  included: 1 << 8,
  excluded: 1 << 9,
  outside: 1 << 10,
  generated: 1 << 11,
  reveals: 1 << 12,
  editable: 1 << 13,
  data: 1 << 14,
  checked: 1 << 15,
  mixed: 1 << 16,
  disabled: 1 << 17,
  invalid: 1 << 18,
  filled: 1 << 19,
};

const REPORTED_ATTRIBUTES = new Set(
  `role hidden title alt href xlink:href xlink:title label placeholder name autocomplete inputmode maxlength list
  size multiple switch readonly required open scope tabindex draggable inert controls disabled selected checked active
  jsaction phx-click data-action data-toggle data-bs-toggle data-dismiss data-bs-dismiss data-href data-icon
  data-placeholder data-state data-status data-selected data-active data-checked data-open data-expanded
  data-pressed data-current data-disabled`.split(/\s+/),
);
const CONTROL_TAGS = new Set("input textarea select button option optgroup fieldset progress meter".split(" "));

/** @param {Item} item */
function extraOf(item) {
  return (item[5] ??= {});
}

/**
 * Cuts off the parts at an item's end that are empty.
 * @param {Item} item
 */
function shorten(item) {
  if (!item[5]) /** @type {unknown[]} */ (item).length = item[4].length > 0 ? 5 : 4;
}

/**
 * Adds the class and the id where they may matter: they hint at states, icons and lists of like items, and are
 * otherwise most of a report's size.
 * @param {Element} element
 * @param {Item} item
 * @param {boolean} isWordless
 * @param {number} belowPress How many levels below something that reacts to the pointer it is.
 */
function readClasses(element, item, isWordless, belowPress) {
  const classes = getAttribute.call(element, "class");
  const stands =
    item[2] !== "a" && (item[4].length > 0 || item[5] !== null || (item[3] & (Flag.reveals | Flag.grab)) !== 0);
  const matters = isWordless || stands || belowPress <= 5;
  if (classes && (matters || classes.includes("drop"))) item[4].push("class", classes.toWellFormed());
  const id = (isWordless || item[5] !== null) && getAttribute.call(element, "id");
  if (id) item[4].push("id", id.toWellFormed());
}

/**
 * Adds to an item what the element's attributes and properties say.
 * @param {Element} element
 * @param {Item} item
 * @param {(element: Element) => number} refer Gives the number of an element that has to be reported too.
 */
function readElement(element, item, refer) {
  const tag = item[2];
  const attributes = item[4];
  let listens = listeners.get(element);
  for (const name of getAttributeNames.call(element)) {
    if (name === "class" || name === "id") continue;
    if (name === "aria-labelledby") extraOf(item).labelledBy = element.ariaLabelledByElements?.map(refer) ?? [];
    else if (name === "aria-owns") extraOf(item).owns = ownedBy(element).map(pelorus.idOf);
    else if (REPORTED_ATTRIBUTES.has(name) || name.startsWith("aria-") || (name === "value" && isButton(element))) {
      attributes.push(name.toWellFormed(), getAttribute.call(element, name)?.toWellFormed() ?? "");
    } else if (name === "contenteditable") item[3] |= isEditingHost(element) ? Flag.editable : 0;
    else if (name.startsWith("on")) listens = [...(listens ?? []), name.slice(2).toWellFormed()];
    // Vue and others mark every element of a component with an empty attribute.
    if (name.startsWith("data-") && name !== REF_ATTRIBUTE && !name.startsWith("data-v-")) item[3] |= Flag.data;
  }
  if (listens) extraOf(item).listens = listens;
  if (attributes.includes("dialog") || attributes.includes("alertdialog")) extraOf(item).overMask = standsOverMask(element);
  if (CONTROL_TAGS.has(tag)) readControl(element, item);
  else if (tag === "body" && document.designMode === "on") item[3] |= Flag.editable;
  else if (tag.includes("-")) {
    // They come last, so an attribute overrules them.
    attributes.push(...(ariaDefaults.get(element) ?? []));
    if (element.matches(":disabled")) item[3] |= Flag.disabled;
  }
  if (item[3] & Flag.editable)
    extraOf(item).value = /** @type {HTMLElement} */ (element).innerText.trim().toWellFormed();
}

/** @param {Element} element */
function isButton(element) {
  return element instanceof HTMLInputElement && /^(?:button|submit|reset|image)$/.test(element.type);
}

/** @param {Element} element */
function isEditingHost(element) {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** @param {Element} element */
function ownedBy(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = element.getAttribute("aria-owns")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}
