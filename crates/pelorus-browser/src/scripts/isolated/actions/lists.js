// What is needed to work the drop-downs and calendars that a page draws itself.
import { elementOf, knownId } from "../dom/ids.js";
import { ancestry, focusedElement, shadowOf } from "../dom/tree.js";
import { claimTask } from "../settle/work.js";
import { focusField } from "./forms.js";

/** How many levels above an option its list's scrolling box may be. */
const LEVELS = 6;
/** In pixels. It holds a few lines of chips. */
const TALLEST_FRAME = 160;

/** @param {number} id */
const partsOf = (id) => {
  const element = elementOf(id);
  return element ? [element, ...element.querySelectorAll("input")] : [];
};

/** All that is drawn inside an element, through slots and shadow roots. @type {(element: Element) => Element[]} */
const drawnIn = (element) => {
  const children = element instanceof HTMLSlotElement ? element.assignedElements() : (shadowOf(element) ?? element).children;
  return [...children].flatMap((child) => [child, ...drawnIn(child)]);
};

/** @type {Calls["popupIds"]} */
export const popupIds = (id) => {
  const named = partsOf(id).flatMap((part) => {
    const ids = `${part.getAttribute("aria-controls") ?? ""} ${part.getAttribute("aria-owns") ?? ""}`.split(/\s+/);
    return ids.flatMap((name) => /** @type {Document | ShadowRoot} */ (part.getRootNode()).getElementById(name) ?? []);
  });
  // Some libraries name a list of no size that is meant for screen readers, and draw the options beside it.
  const drawn = named.map((list) => (list.checkVisibility() && list.clientWidth === 0 && getComputedStyle(list).overflow === "hidden" ? list.parentElement : list));
  const shown = drawn.filter((list) => list !== document.body && list?.checkVisibility({ visibilityProperty: true }));
  return shown.flatMap((list) => (list ? drawnIn(list) : [])).flatMap((part) => knownId(part) ?? []);
};

/** Returns whether the widget says that it is closed, and now has the focus. @type {Calls["focusIfClosed"]} */
export const focusIfClosed = (id) => elementOf(id)?.ariaExpanded === "false" && focusField(id, false);

/** Whether a closed list in or right beside the element has an item with this text. @type {Calls["hidesTextNearby"]} */
export const hidesTextNearby = (id, text) => {
  const element = elementOf(id);
  const parts = [element, element?.nextElementSibling].flatMap((part) => [...(part?.querySelectorAll("*") ?? [])]);
  const isHidden = (/** @type {Element} */ part) => !part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  // The item that is chosen may have a tick or an arrow.
  const words = (/** @type {string} */ all) => all.replace(/[\p{So}\p{Sm}]/gu, "").trim().toLowerCase() || all.trim();
  return parts.some((part) => words(part.textContent ?? "") === words(text) && isHidden(part));
};

/** Whether the bordered box of the widget shows this text, as it does a chip. Its open list lies outside that. @type {Calls["framesText"]} */
export const framesText = (id, text) => {
  const isFrame = (/** @type {Element} */ part) => {
    const { borderLeftWidth, boxShadow } = getComputedStyle(part);
    return (borderLeftWidth !== "0px" || boxShadow !== "none") && part.childElementCount > 0;
  };
  const isOwn = (/** @type {Element} */ part) => part.clientHeight <= TALLEST_FRAME && !part.matches("body, fieldset, form, td") && !part.querySelector("label");
  const element = elementOf(id);
  const frame = [...ancestry(element ?? null).slice(0, LEVELS).filter(isOwn), element?.firstElementChild].find((part) => part && isFrame(part));
  if (!frame) return false;
  const [{ top, bottom }, texts] = [frame.getBoundingClientRect(), document.createTreeWalker(frame, NodeFilter.SHOW_TEXT)];
  while (texts.nextNode()) {
    const { textContent, parentElement } = texts.currentNode;
    const box = textContent?.trim() === text && parentElement?.getBoundingClientRect();
    if (box && box.height > 1 && box.top >= top && box.bottom <= bottom) return true;
  }
  return false;
};

/** @type {Calls["opensDialog"]} */
export const opensDialog = (id) => elementOf(id)?.ariaHasPopup === "dialog";

/** Some libraries mark as selected the option that is merely highlighted. `isShown` says that the widget displays this one. @type {Calls["isChosen"]} */
export const isChosen = (id, isShown) => {
  const option = elementOf(id);
  if (!option || option.matches("[aria-checked=true],[data-checked=true],[data-state=checked],.checked,.is-checked,:checked,:has(:checked)")) return !!option;
  if (!option.matches("[aria-selected=true],[class*=-selected],.selected")) return false;
  const list = ancestry(option).find((part) => part.ariaMultiSelectable === "true");
  const mayBeHighlight = focusedElement()?.ariaActiveDescendantElement === option && list?.querySelectorAll("[aria-selected=true]").length === 1;
  return isShown || (!!list && !mayBeHighlight);
};

/** Whether a field with text has the focus and a panel open, such as a calendar, which this element is not part of. @param {Element} element */
export const leavesPanel = (element) => {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement) || field === element || field.value === "") return false;
  const { left, top, bottom } = field.getBoundingClientRect();
  const floats = (/** @type {Element} */ part) => part.clientHeight > 100 && /absolute|fixed/.test(getComputedStyle(part).position);
  const panels = [bottom + 30, top - 30].flatMap((y) => ancestry(document.elementFromPoint(left + 10, y))).filter(floats);
  return panels.some((panel) => ![field, element].some((part) => ancestry(part).includes(panel)));
};

/** Scrolls a list until this option is at its far edge. Returns whether it moved. @type {Calls["scrollPast"]} */
export const scrollPast = (id, down) => {
  const option = elementOf(id);
  const scrolls = (/** @type {Element} */ box) => box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== "visible";
  const list = ancestry(option ?? null).slice(1, LEVELS).find((box) => box !== document.body && box !== document.documentElement && scrolls(box));
  if (!option || !list) return false;
  const [inner, outer, before] = [option.getBoundingClientRect(), list.getBoundingClientRect(), list.scrollTop];
  claimTask();
  list.scrollBy({ top: down ? inner.top - outer.top : inner.bottom - outer.bottom, behavior: "instant" });
  return list.scrollTop !== before;
};
