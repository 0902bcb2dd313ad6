// Reads what an element's attributes say.
import { Flag } from "../../generated/flags.js";
import { idOf } from "../dom/ids.js";
import { getAttribute, getAttributeNames } from "../dom/natives.js";
import { standsOverBackdrop } from "./backdrop.js";
import { readControl } from "./controls.js";
import { REF_ATTRIBUTE } from "./details.js";
import { ariaDefaults, listeners } from "./hook-facts.js";
import { CONTROL_TAGS, extraOf } from "./item.js";

const REPORTED_ATTRIBUTES = new Set(
  `role hidden title alt href xlink:href xlink:title label placeholder name autocomplete inputmode maxlength list
  size multiple switch readonly required open scope tabindex draggable inert controls disabled selected checked active
  jsaction phx-click data-action data-toggle data-bs-toggle data-dismiss data-bs-dismiss data-href data-icon
  data-placeholder data-state data-status data-selected data-active data-checked data-open data-expanded
  data-pressed data-current data-disabled`.split(/\s+/),
);

/** What an inline style may mark a state with. A longer one holds a picture. */
const PAINT = /color|background|border|font|text-|outline|shadow|fill/;
const LONGEST_STYLE = 1000;

/**
 * Adds the class, the style and the id where they may matter: they hint at states, icons and lists of like items, and are
 * otherwise most of a report's size.
 * @param {Element} element
 * @param {Item} item
 * @param {boolean} isWordless
 * @param {number} belowPress How many levels below something that reacts to the pointer it is.
 */
export function readClasses(element, item, isWordless, belowPress) {
  const classes = getAttribute.call(element, "class");
  const stands =
    item.tag !== "a" && (item.attributes.length > 0 || item.extra !== null || (item.flags & (Flag.reveals | Flag.grab)) !== 0);
  const matters = isWordless || stands || belowPress <= 5;
  if (classes && (matters || classes.includes("drop"))) item.attributes.push("class", classes.toWellFormed());
  const style = matters && getAttribute.call(element, "style");
  if (style && style.length <= LONGEST_STYLE && PAINT.test(style) && element instanceof HTMLElement) {
    // The attribute is respelled when a script first sets a property, and this is not.
    item.attributes.push("style", element.style.cssText.toWellFormed());
  }
  const id = (isWordless || item.extra !== null) && getAttribute.call(element, "id");
  if (id) item.attributes.push("id", id.toWellFormed());
}

/**
 * Adds to an item what the element's attributes and properties say.
 * @param {Element} element
 * @param {Item} item
 * @param {(element: Element) => number} refer Gives the number of an element that has to be reported too.
 */
export function readElement(element, item, refer) {
  const tag = item.tag;
  const attributes = item.attributes;
  let listens = listeners.get(element);
  for (const name of getAttributeNames.call(element)) {
    if (name === "class" || name === "id") continue;
    if (name === "aria-labelledby") extraOf(item).labelledBy = element.ariaLabelledByElements?.map(refer) ?? [];
    else if (name === "aria-owns") extraOf(item).owns = ownedBy(element).map(idOf);
    else if (REPORTED_ATTRIBUTES.has(name) || name.startsWith("aria-") || (name === "value" && isButton(element))) {
      attributes.push(name.toWellFormed(), getAttribute.call(element, name)?.toWellFormed() ?? "");
    } else if (name === "contenteditable") item.flags |= isEditingHost(element) ? Flag.editable : 0;
    else if (name.startsWith("on")) listens = [...(listens ?? []), name.slice(2).toWellFormed()];
    // Vue and others mark every element of a component with an empty attribute.
    if (name.startsWith("data-") && name !== REF_ATTRIBUTE && !name.startsWith("data-v-")) item.flags |= Flag.data;
  }
  if (listens) extraOf(item).listens = listens;
  if (attributes.includes("dialog") || attributes.includes("alertdialog")) extraOf(item).overMask = standsOverBackdrop(element);
  if (CONTROL_TAGS.has(tag)) readControl(element, item);
  else if (tag === "body" && document.designMode === "on") item.flags |= Flag.editable;
  else if (tag.includes("-")) {
    // They come last, so an attribute overrules them.
    attributes.push(...(ariaDefaults.get(element) ?? []));
    if (element.matches(":disabled")) item.flags |= Flag.disabled;
  }
  if (item.flags & Flag.editable)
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
