// Finds text that is in the tree, but that styles keep out of everyone's sight.
import { knownId } from "../dom/ids.js";
import { allRoots, ancestry, parentOf } from "../dom/tree.js";

const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;
/** The usual ways to keep a text for screen readers alone. */
const CLIPPED_AWAY = /^rect\((?:[01]px,? ?){4}\)$|^inset\((?:50|100)%\)$|^circle\(0(?:px|%)/;

/** Whether some of it has a size, and lies where scrolling can lead. @type {(box: DOMRect, element: Element) => boolean} */
const isOnPage = (box, element) => {
  if (box.width <= 1 || box.height <= 1) return false;
  if (box.right > 0 && box.bottom > 0) return true;
  const around = ancestry(element);
  const [left, top] = around.reduce(([x, y], part) => [x + part.scrollLeft, y + part.scrollTop], [0, 0]);
  return box.bottom + top > 0 && (box.right + left > 0 || getComputedStyle(element).direction === "rtl");
};

/** @type {(element: Element, box: DOMRect) => boolean} */
const isVeiled = (element, box) => {
  const [around, own] = [ancestry(element), getComputedStyle(element)];
  const isClear = TRANSPARENT.test(own.webkitTextFillColor) && own.textShadow === "none" && parseFloat(own.webkitTextStrokeWidth) === 0;
  if (isClear && element instanceof HTMLElement && around.every((part) => !getComputedStyle(part).backgroundClip.includes("text"))) return true;
  // What lies further down may fade in when it is scrolled to.
  const isFaded = box.top < innerHeight && !element.checkVisibility({ opacityProperty: true });
  return isFaded && around.some((part) => getComputedStyle(part).opacity === "0" && part.getAnimations().length === 0);
};

/** @type {Calls["unseenIds"]} */
export const unseenIds = () => {
  /** @type {Map<Element | null, boolean>} */
  const clipped = new Map([[null, false]]);
  /** @type {(element: Element | null) => boolean} */
  const isClipped = (element) => {
    if (element && !clipped.has(element)) {
      const { clip, clipPath, position } = getComputedStyle(element);
      const isCut = CLIPPED_AWAY.test(clipPath) || (CLIPPED_AWAY.test(clip) && ["absolute", "fixed"].includes(position));
      clipped.set(element, isCut || isClipped(parentOf(element)));
    }
    return clipped.get(element) ?? false;
  };
  /** Whether any of each element's own text can be seen. @type {Map<Element, boolean>} */
  const holders = new Map();
  const range = new Range();
  for (const root of allRoots()) {
    for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
      const element = walker.currentNode.nodeValue?.trim() ? parentOf(walker.currentNode) : null;
      if (!element || knownId(element) === undefined || holders.get(element)) continue;
      range.selectNode(walker.currentNode);
      // The browser draws an option's text by itself, and may not have laid out what is far out of view.
      if (range.getClientRects().length === 0 && getComputedStyle(element).fontSize !== "0px") continue;
      const box = range.getBoundingClientRect();
      holders.set(element, isOnPage(box, element) && !isClipped(element) && !isVeiled(element, box));
    }
  }
  return [...holders].flatMap(([element, isSeen]) => (isSeen ? [] : (knownId(element) ?? [])));
};
