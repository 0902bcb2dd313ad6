// What a step makes the browser do outside the page: show a validation message, or fill the clipboard.
import { Topic } from "../../messages.js";
import { allRoots, ancestry, focusedElement } from "../dom/tree.js";

/** @type {{ event: Event, field: HTMLInputElement }[]} */
let complaints = [];
let copied = false;

const onInvalid = (/** @type {Event} */ event) => complaints.push({ event, field: /** @type {HTMLInputElement} */ (event.target) });
const onCopy = (/** @type {Event} */ event) => (copied ||= event.isTrusted);
performance.addEventListener(Topic.copied, () => (copied = true));

export function watchBrowserUi() {
  [complaints, copied] = [[], false];
  // The event does not leave a shadow tree.
  for (const root of allRoots()) root.addEventListener("invalid", onInvalid, true);
  for (const type of ["copy", "cut"]) addEventListener(type, onCopy, true);
}

/** The browser shows one message, at the field that it gives the focus, unless the page cancels that. */
export function takeValidationMessage() {
  const path = complaints.length > 0 ? ancestry(focusedElement()) : [];
  const shown = complaints.splice(0).find(({ event, field }) => !event.defaultPrevented && path.includes(field));
  // A custom element keeps its message to itself, but most take it from the input inside them.
  const message = shown && (shown.field.validationMessage ?? /** @type {HTMLInputElement} */ (path[0]).validationMessage);
  if (!message) return null;
  // Under its own words about a pattern, the browser shows the author's.
  const hint = shown.field.validity?.patternMismatch ? shown.field.title : "";
  return `${message} ${hint}`.trim().toWellFormed();
}

export function takeCopied() {
  const was = copied;
  copied = false;
  return was;
}
