// What is drawn over the page for a picture.
import { elementOf } from "./dom/ids.js";

/** @type {HTMLElement | undefined} */
let marks;

/** Draws each ref on its element, in place of any earlier marks. @type {Calls["drawRefs"]} */
export const drawRefs = (refs) => {
  marks?.remove();
  if (refs.length === 0) return;
  marks = document.createElement("div");
  marks.popover = "manual";
  marks.style.cssText = "all: initial; position: fixed; inset: 0; pointer-events: none";
  const layer = marks.attachShadow({ mode: "closed" });
  for (const [id, ref] of refs) {
    const box = elementOf(id)?.getBoundingClientRect();
    if (!box || box.width === 0 || box.bottom < 0 || box.top > innerHeight) continue;
    const [outline, tag] = [document.createElement("div"), document.createElement("span")];
    outline.style.cssText = `position: absolute; left: ${box.x}px; top: ${box.y}px; width: ${box.width}px;
      height: ${box.height}px; outline: 1px solid #d1005d`;
    tag.style.cssText = `position: absolute; top: ${box.y < 12 ? 0 : -12}px; padding: 0 2px; background: #d1005d;
      color: white; font: bold 10px/12px monospace`;
    tag.textContent = ref;
    layer.appendChild(outline).append(tag);
  }
  document.documentElement.append(marks);
  // The top layer puts them over a modal dialog too.
  marks.showPopover();
};
