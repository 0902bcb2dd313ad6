// What lies under a point of the viewport.
import { idOf } from "../dom/ids.js";
import { ancestry, elementAt, matches } from "../dom/tree.js";

/** The point in the viewport of a frame's own document. @type {(frame: HTMLElement, point: Point) => Point} */
const intoFrame = (frame, { x, y }) => {
  const [box, { paddingLeft, paddingTop }] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  return {
    x: ((x - box.x) * frame.offsetWidth) / box.width - frame.clientLeft - parseFloat(paddingLeft),
    y: ((y - box.y) * frame.offsetHeight) / box.height - frame.clientTop - parseFloat(paddingTop),
  };
};

/** @type {Calls["hitTest"]} */
export const hitTest = (point) => {
  const hit = elementAt(point.x, point.y);
  // A press on a label goes to its control.
  const elements = ancestry(hit).flatMap((part) => (part instanceof HTMLLabelElement && part.control ? [part, part.control] : [part]));
  const inFrame = hit instanceof HTMLElement && matches(hit, "iframe,frame") ? intoFrame(hit, point) : null;
  return { elements: elements.map(idOf), inFrame, width: innerWidth, height: innerHeight };
};
