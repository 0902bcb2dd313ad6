// Reads what form controls hold. A password's value stays in the page.
import { Flag } from "../../generated/flags.js";
import { idOf } from "../dom/ids.js";
import { getAttribute } from "../dom/natives.js";
import { isPassword } from "../dom/passwords.js";
import { ancestry, matches } from "../dom/tree.js";
import { standsOverBackdrop } from "./backdrop.js";
import { extraOf } from "./item.js";

/**
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @returns {string | undefined}
 */
function shownValue(control) {
  if (control instanceof HTMLSelectElement)
    return Array.from(control.selectedOptions, (option) => option.label).join(", ");
  if (control.type === "file")
    return Array.from(/** @type {HTMLInputElement} */ (control).files ?? [], (file) => file.name).join(", ");
  return /^(?:checkbox|radio|button|submit|reset|image|hidden)$/.test(control.type) ? undefined : control.value;
}

/** The `aria-checked` that each input was first seen with; null once that has changed. @type {WeakMap<Element, string | null>} */
const firstStated = new WeakMap();

/**
 * Where an input and its `aria-checked` differ, the attribute counts only if the page keeps it up to date.
 * @param {HTMLInputElement} input
 */
function isChecked(input) {
  const stated = input.ariaChecked;
  if (stated === null) return input.checked;
  const isKept = firstStated.has(input) && firstStated.get(input) !== stated;
  firstStated.set(input, isKept ? null : stated);
  return isKept ? stated === "true" : input.checked;
}

/** A page with more inputs than this is no login page, and to measure each would slow every step. */
const MOST_MEASURED_INPUTS = 300;
let isMeasuring = true;

/** Counts anew, for the walk that begins. */
export function hasManyInputs() {
  isMeasuring = document.getElementsByTagName("input").length <= MOST_MEASURED_INPUTS;
  return !isMeasuring;
}

/** @param {Element} element @returns {element is HTMLInputElement} */
const takesLine = (element) => element instanceof HTMLInputElement && /^(?:text|email|tel|number|password)$/.test(element.type);

/** @param {HTMLInputElement} field */
const valueOf = (field) => field.value;
/** @param {HTMLInputElement} field */
const valueAndSightOf = (field) => `${isConcealed(field)} ${field.value}`;
/** @param {HTMLInputElement} box */
const tickOf = (box) => +box.checked + 2 * +box.indeterminate + 4 * +box.validity.valueMissing;
/** @param {HTMLSelectElement} select */
const choiceOf = (select) => Array.from(select.selectedOptions, (option) => option.index).join();

/**
 * The question whose answer changes with what a control holds. Whether it is valid is followed by selectors.
 * @type {(element: Element, kind: string) => ((control: any) => unknown) | null}
 */
export function probeOfControl(element, kind) {
  if (element instanceof HTMLButtonElement) return null;
  if (element instanceof HTMLSelectElement) return choiceOf;
  if (kind === "checkbox" || kind === "radio") return tickOf;
  if (kind === "file") return shownValue;
  return isMeasuring && takesLine(element) ? valueAndSightOf : valueOf;
}

/** Whether a control belongs, or may come to belong, to a form that it is not in. @type {(element: Element, item: Item) => boolean} */
export const hasDistantForm = (element, { extra }) =>
  extra?.kind !== undefined && (element.hasAttribute("form") || (extra.form !== undefined && /** @type {HTMLInputElement} */ (element).form !== element.closest("form")));

/**
 * Whether an input is kept from people, as a decoy for autofill or a trap for robots is. A transparent input counts
 * only if the Tab key skips it too, since widgets for one-time codes draw their boxes under one.
 * @param {HTMLInputElement} input
 */
function isConcealed(input) {
  const { right, bottom, width, height } = input.getBoundingClientRect();
  const isAway = input.offsetParent !== null && (right + scrollX <= 0 || bottom + scrollY < -innerHeight);
  if (isAway || width <= 1 || height <= 1) return true;
  if (input.tabIndex >= 0) return false;
  const isOffScreen = right <= 0 || bottom + scrollY <= 0;
  return isOffScreen || input.closest("[aria-hidden=true]") !== null || !input.checkVisibility({ opacityProperty: true });
}

/**
 * Adds the facts of a control to its item.
 * @param {Element} element
 * @param {Item} item
 */
export function readControl(element, item) {
  if (element.matches(":disabled")) item.flags |= Flag.disabled;
  if (element instanceof HTMLOptionElement && element.selected) item.flags |= Flag.checked;
  if (element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0)) {
    extraOf(item).value = String(element.value);
  }
  const takesValue =
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement;
  if (!takesValue && !(element instanceof HTMLButtonElement)) return;
  const extra = extraOf(item);
  extra.kind = isPassword(element) ? "password" : element.type;
  if (extra.kind === "password") extra.overMask = standsOverBackdrop(element);
  if (takesLine(element)) {
    if (isMeasuring && isConcealed(element)) extra.concealed = true;
    const names = element.form && ["name", "id"].map((name) => getAttribute.call(element.form, name) ?? "");
    if (names?.some(Boolean)) extra.formName = names.join(" ").toWellFormed();
  }
  if (element.form) {
    extra.form = idOf(element.form);
    const action = element.getAttribute("formaction") ?? getAttribute.call(element.form, "action");
    extra.formAction = action ? (URL.parse(action, document.baseURI)?.href ?? "") : document.URL;
  }
  if (!takesValue) return;
  const value = shownValue(element);
  if (value) item.flags |= Flag.filled;
  if (value !== undefined && extra.kind !== "password") extra.value = value.toWellFormed();
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio"))
    item.flags |= (isChecked(element) ? Flag.checked : 0) | (element.indeterminate ? Flag.mixed : 0);
  // A required field that nobody has come to yet is not wrong.
  const { valid, valueMissing } = element.validity;
  if (element.willValidate && !valid && (!valueMissing || element.matches(":user-invalid"))) item.flags |= Flag.invalid;
}

/**
 * The controls that are not drawn themselves and that this element stands in for: the areas of an image's map, or
 * a label's hidden box or file input.
 * @param {Element} element
 * @returns {Element[]}
 */
export function boxlessControlsOf(element) {
  if (element instanceof HTMLImageElement && element.useMap.startsWith("#")) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const name = CSS.escape(element.useMap.slice(1));
    return [...(root.querySelector(`map[name="${name}"], map[id="${name}"]`)?.querySelectorAll("area[href]") ?? [])];
  }
  const control = element instanceof HTMLLabelElement && element.control;
  const styled = control instanceof HTMLInputElement && /^(?:checkbox|radio|file)$/.test(control.type);
  if (!styled || control.checkVisibility({ visibilityProperty: true })) return [];
  const hasStandIn = ancestry(element).slice(0, 3).some((part) => matches(part, "[role=checkbox],[role=radio],[role=switch]"));
  return hasStandIn ? [] : [control];
}
