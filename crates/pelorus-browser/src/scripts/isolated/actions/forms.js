// The parts of editing that keys and clicks can't do: finding the field, selecting, setting pickers.
import { elementOf, idOf } from "../dom/ids.js";
import { isPassword } from "../dom/passwords.js";
import { ancestry, focusedElement, shadowOf } from "../dom/tree.js";
import { claimTask, yieldToPage } from "../settle/work.js";

/** Inputs whose widget takes no text. */
const PICKERS = ["date", "time", "datetime-local", "month", "week", "color", "range"];
const TEXT_INPUTS = ["text", "search", "email", "url", "tel", "password", "number"];

/** @param {Element} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
const hasValue = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** Whether a script takes the text that is entered, and draws it. @param {Element} element */
const hasEditContext = (element) => "editContext" in element && element.editContext !== null;

/** @param {Element} element @returns {FieldKind} */
const kindOf = (element) => {
  if (element instanceof HTMLSelectElement) return "select";
  if (element instanceof HTMLOptionElement) return element.closest("select") ? "option" : "other";
  if (element instanceof HTMLInputElement && !TEXT_INPUTS.includes(element.type)) {
    return PICKERS.includes(element.type) ? "picker" : element.type === "file" ? "file" : "other";
  }
  if (element instanceof HTMLInputElement && element.type === "number") return "number";
  return hasValue(element) || hasEditContext(element) || /** @type {HTMLElement} */ (element).isContentEditable ? "text" : "other";
};

/** The field itself, when the ref is to its label or to a widget around it. @param {Element} element */
const fieldIn = (element) => {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (kindOf(element) !== "other") return element;
  const scope = shadowOf(element) ?? element;
  const inner = [...scope.querySelectorAll("input,textarea,select,[contenteditable]")];
  const fields = inner.filter((field) => kindOf(field) !== "other" && field.checkVisibility() && field.ariaHidden !== "true");
  const isWidget = element.matches("[role=combobox],[role=textbox],[role=searchbox],[role=spinbutton]") || scope !== element;
  return isWidget && fields.length === 1 ? fields[0] : element;
};

/** The drop-down that holds a native select, and lets no pointer reach it. @param {Element} select */
const widgetAround = (select) => (getComputedStyle(select).pointerEvents === "none" ? select.parentElement?.closest("[role=combobox],[role=listbox]") : null);

/** The drop-down that is drawn after a select of no size, or that a label names although it is no field. @param {Element} element */
function widgetFor(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const isConcealed = element.matches("select") && element.clientWidth <= 1;
  const drawn = element instanceof HTMLLabelElement ? root.getElementById(element.htmlFor) : isConcealed ? element.nextElementSibling : null;
  return drawn?.matches("[role=combobox]") ? drawn : drawn?.querySelector("[role=combobox]");
}

/** The isolated world's setters go past the traps that view libraries put on `value`. @param {Element} field */
const announceEdit = (field) => {
  claimTask();
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
};

/** @type {Calls["describeField"]} */
export const describeField = (id) => {
  const element = elementOf(id);
  if (!element?.isConnected) return null;
  const field = fieldIn(element);
  const select = field instanceof HTMLOptionElement ? field.closest("select") : null;
  const control = select ?? field;
  const around = control.matches("select") ? widgetAround(control) : null;
  const widget = around ?? widgetFor(control);
  return {
    id: idOf(control),
    widget: widget ? idOf(widget) : null,
    takesValueItself: !around && control.matches("select:not([multiple])"),
    kind: kindOf(field),
    readOnly: field.matches("input[readonly],textarea[readonly],[aria-readonly=true]"),
    disabled: field.matches(":disabled"),
    mayBeEditor: (field instanceof HTMLTextAreaElement && /absolute|fixed/.test(getComputedStyle(field).position)) || hasEditContext(field),
    multiple: field.matches("[multiple]"),
    hasDatalist: field instanceof HTMLInputElement && field.list !== null,
    optionIndex: select && /** @type {HTMLOptionElement} */ (field).index,
  };
};

/** @type {Calls["fieldValue"]} */
export const fieldValue = (id) => {
  const field = /** @type {HTMLElement | undefined} */ (elementOf(id));
  return !field?.isConnected || hasEditContext(field) ? null : hasValue(field) ? field.value : field.innerText;
};

/** Returns whether the field has the focus afterwards. Its text is selected, or the caret put after it. @type {Calls["focusField"]} */
export const focusField = (id, selectAll) => {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const holdsFocus = () => {
    const focused = focusedElement();
    return !!focused && (ancestry(focused).includes(field) || (field.isContentEditable && focused.contains(field)));
  };
  // A frame's body counts as focused until something in it is.
  const hadFocus = holdsFocus() && document.hasFocus();
  claimTask();
  field.focus({ preventScroll: true });
  if (hadFocus && !selectAll) return true;
  if (hasValue(field) && holdsFocus()) field.select();
  else if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  // Email and number fields have no selection range to set, but their selection can be moved.
  if (!selectAll && holdsFocus()) getSelection()?.modify("move", "forward", "documentboundary");
  return holdsFocus();
};

/** @type {Calls["blurField"]} */
export const blurField = (id) => {
  claimTask();
  /** @type {HTMLElement | undefined} */ (elementOf(id))?.blur();
};

/** @type {Calls["sliderValue"]} */
export const sliderValue = async (id) => {
  await yieldToPage();
  const slider = elementOf(id);
  const value = parseFloat(slider?.ariaValueNow ?? slider?.ariaValueMin ?? "");
  return Number.isFinite(value) ? value : null;
};

/** Whether the focus is on the field, or on one of its type in this document, as the next box of a code is. @type {Calls["isFocusNearby"]} */
export const isFocusNearby = (id) => {
  const [field, focused] = [elementOf(id), focusedElement()];
  if (!field || !focused || kindOf(focused) === "other") return false;
  return isPassword(field) === isPassword(focused);
};

/** Sets a date, time, colour or range input. Returns false, changing nothing, if it can't hold the value. @type {Calls["setPicker"]} */
export const setPicker = (id, value) => {
  const input = /** @type {HTMLInputElement} */ (elementOf(id));
  const before = input.value;
  input.value = value;
  // A slider and a colour well fall back on some other value, where the rest become empty.
  const holds =
    input.type === "range" ? value !== "" && +input.value === +value
    : input.type === "color" ? input.value === value.toLowerCase()
    : (input.value === "") === (value === "");
  if (!holds) input.value = before;
  else {
    input.focus({ preventScroll: true });
    announceEdit(input);
  }
  return holds;
};

/** @type {Calls["listOptions"]} */
export const listOptions = (id) => {
  const field = /** @type {HTMLSelectElement | HTMLInputElement} */ (elementOf(id));
  const options = field instanceof HTMLInputElement ? (field.list?.options ?? []) : field.options;
  return [...options].map((option) => ({ label: option.label || option.value, value: option.value, disabled: option.matches(":disabled") }));
};

/** Does what a press on a select does, except to open the browser's own list. @type {Calls["approachSelect"]} */
export const approachSelect = (id) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  claimTask();
  for (const type of ["pointerdown", "mousedown"]) select.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  select.focus({ preventScroll: true });
  select.click();
};

/** @type {Calls["closeList"]} */
export const closeList = (id) => {
  const select = elementOf(id);
  if (!(select instanceof HTMLSelectElement && select.matches(":open"))) return;
  select.blur();
  select.focus({ preventScroll: true });
};

/** @type {Calls["selectOptions"]} */
export const selectOptions = (id, indexes) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = indexes.includes(option.index);
  announceEdit(select);
};
