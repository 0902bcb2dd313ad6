// Hears what element-hooks.js learns in the page's own world.
import { POINTER_EVENTS, Topic } from "../../messages.js";
import { markElement, markEverything } from "../dom/stale.js";
import { watchRoot } from "../settle/changes.js";
import { forgetSheet } from "./styles.js";

/** The pointer and drag events that each element listens to. @type {WeakMap<Element, string[]>} */
export const listeners = new WeakMap();
/** The ARIA attributes that custom elements give themselves: names and values in turn. @type {WeakMap<Element, string[]>} */
export const ariaDefaults = new WeakMap();

/** @param {Event} event */
const nodeOf = (event) => /** @type {any} */ (/** @type {FocusEvent} */ (event).relatedTarget);

performance.addEventListener(Topic.shadowRoot, (event) => watchRoot(nodeOf(event)));
performance.addEventListener(Topic.listener, (event) => {
  const type = POINTER_EVENTS[/** @type {FocusEvent} */ (event).detail];
  const known = listeners.get(nodeOf(event)) ?? [];
  if (known.includes(type)) return;
  listeners.set(nodeOf(event), [...known, type]);
  markElement(nodeOf(event));
});
performance.addEventListener(Topic.restyled, (event) => {
  forgetSheet(nodeOf(event).sheet);
  markEverything();
});
let areStylesTold = false;
performance.addEventListener(Topic.stylesTold, () => (areStylesTold = true));

/** The element whose ARIA defaults come next. @type {Element | null} */
let customElement = null;
performance.addEventListener(Topic.customElement, (event) => (customElement = nodeOf(event)));
performance.addEventListener(Topic.ariaDefaults, (event) => {
  const properties = Object.entries(/** @type {CustomEvent<Record<string, string>>} */ (event).detail);
  const attributes = properties.flatMap(([name, value]) => [name.toLowerCase().replace("aria", "aria-"), value.toWellFormed()]);
  if (customElement) ariaDefaults.set(customElement, attributes);
  customElement = null;
});

/** Brings up to date what the page's world can only find by looking. Returns whether its hooks have missed nothing. */
export function refreshHookFacts() {
  areStylesTold = false;
  performance.dispatchEvent(new Event(Topic.refresh));
  return areStylesTold;
}
