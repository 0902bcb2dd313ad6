// The page can move between aiming and pressing. A press that would land elsewhere is swallowed.
import { elementOf } from "../dom/ids.js";
import { elementAt, focusedElement, shadowOf } from "../dom/tree.js";
import { hasVisiblePart, pressReaches } from "./aim.js";
import { leavesPanel } from "./lists.js";

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

/** @type {{element: Element | undefined, place: string | undefined, flickered?: boolean, result: HitResult} | undefined} */
let check;
let dragStart = /** @type {Event | undefined} */ (undefined);

/** @param {Element} element */
const placeOf = (element) => {
  const { x, y } = element.getBoundingClientRect();
  return `${Math.round(x)} ${Math.round(y)}`;
};

/** @type {(event: Event, element: Element) => boolean} */
const landsOn = (event, element) => {
  const { clientX, clientY } = /** @type {MouseEvent} */ (event);
  // The event knows best, since hover styles may have changed the layout again. But it hides what shadow roots hold.
  const [target] = event.composedPath();
  const hit = target instanceof Element && !shadowOf(target) ? target : elementAt(clientX, clientY);
  return pressReaches(hit, element);
};

const onPointer = (/** @type {Event} */ event) => {
  if (!check || !event.isTrusted) return;
  const { element } = check;
  check.flickered ||= !!element && !hasVisiblePart(element);
  if (check.result === "none") check.result = element && landsOn(event, element) ? "hit" : "missed";
  else if (event.type === "pointerup" && element?.checkVisibility()) {
    // The field that the press left may have complained, and so moved or disabled the target before the release.
    // And a picture that is swapped under the pointer has no size while it loads.
    const hasSlipped = check.flickered || (!!check.place && placeOf(element) !== check.place);
    if ((hasSlipped && !landsOn(event, element)) || (check.place && element.matches(":disabled"))) check.result = "missed";
  }
  if (check.result === "hit") return;
  event.preventDefault();
  event.stopImmediatePropagation();
};
const onDragStart = (/** @type {Event} */ event) => (dragStart = event);
// At once, to be ahead of the page's listeners; and again later, since `document.open()` removes them.
const listen = () => {
  for (const type of PRESS_EVENTS) addEventListener(type, onPointer, true);
  addEventListener("dragstart", onDragStart, true);
};
listen();

/**
 * With no element, as in the documents around a frame, every press is a miss.
 * Returns whether the press will take the focus from a field that has a panel open.
 * @type {Calls["beginHitCheck"]}
 */
export const beginHitCheck = (id) => {
  listen();
  dragStart = undefined;
  const [element, focused] = [id === null ? undefined : elementOf(id), focusedElement()];
  const leavesField = !!element && focused !== element && !!focused?.matches("input,textarea,select");
  check = { element, place: leavesField ? placeOf(element) : undefined, result: "none" };
  return leavesField && leavesPanel(element);
};
/** @type {Calls["endHitCheck"]} */
export const endHitCheck = () => {
  const result = check?.result ?? "none";
  check = undefined;
  return result;
};
/** @type {Calls["isDragging"]} */
export const isDragging = () => dragStart?.defaultPrevented === false;
