// Tells what lies over the page: menus that float, and modal dialogs that are made of plain elements.
import { idOf } from "../dom/ids.js";
import { ancestry } from "../dom/tree.js";
import { controlsBeside, fillsWindow, stackAt } from "./backdrop.js";

/** How many neighbours of a backdrop are tried for being in front of it. */
const MOST_TRIED = 40;
/** How many wrappers of no size may stand around a panel. */
const LEVELS = 4;

/** The elements that have been seen to float, and may still. @type {Set<Element>} */
const floated = new Set();

/** @param {CSSStyleDeclaration} style */
const hasEdge = (style) => style.boxShadow !== "none" || style.borderTopWidth !== "0px";

/**
 * Whether a box that is out of the flow is drawn as a menu is: stacked above the page, and with an edge.
 * @param {Element} element
 * @param {CSSStyleDeclaration} [style]
 */
export function floats(element, style = getComputedStyle(element)) {
  const isLifted = style.zIndex === "auto" ? element.matches("[popover]") : Number(style.zIndex) > 0;
  if (!isLifted || style.opacity === "0" || style.pointerEvents === "none") return false;
  const { width, height } = element.getBoundingClientRect();
  if (height < 20 || width < 40 || width > 0.9 * innerWidth || height > 0.9 * innerHeight) return false;
  // A positioning library has a bare box around the panel.
  const panel = element.firstElementChild;
  if (!hasEdge(style) && (!panel || getComputedStyle(panel).boxShadow === "none")) return false;
  floated.add(element);
  return true;
}

/** A backdrop dims the page and lets it show through. @param {Element} element */
function isBackdrop(element) {
  const { position, backgroundColor, opacity } = getComputedStyle(element);
  if (position !== "fixed" || !fillsWindow(element)) return false;
  const alpha = Number(/^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(backgroundColor)?.slice(1).join("") ?? 1) * Number(opacity);
  return alpha > 0 && alpha < 1;
}

/** The panel that stands on a backdrop, and all else that is in front of that backdrop. The rest is out of reach. */
export function readOverlay() {
  for (const element of floated) if (!element.isConnected) floated.delete(element);
  const middle = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const backdrop = middle.find(isBackdrop);
  if (!backdrop) return null;
  const around = ancestry(backdrop);
  /** @param {Element} element */
  const heightOver = (element) => {
    const stack = stackAt(element);
    return stack.includes(element) && stack.includes(backdrop) ? stack.indexOf(backdrop) - stack.indexOf(element) : 0;
  };
  if (!controlsBeside(backdrop, "a,button,input").some((control) => heightOver(control) < 0)) return null;

  /** @type {(element: Element, level: number) => Element[]} */
  const frontIn = (element, level) => {
    const height = element.checkVisibility() ? heightOver(element) : -1;
    if (height !== 0 || level === LEVELS) return height > 0 ? [element] : [];
    return [...element.children].slice(-MOST_TRIED).flatMap((child) => frontIn(child, level + 1));
  };
  const siblings = around.slice(1).flatMap((above) => [...above.children].slice(-MOST_TRIED)).filter((other) => !around.includes(other));
  const floating = [...floated].slice(-MOST_TRIED).filter((element) => heightOver(element) > 0);
  const all = new Set([backdrop, ...middle.slice(0, middle.indexOf(backdrop)), ...siblings.flatMap((other) => frontIn(other, 0)), ...floating]);
  const front = [...all].filter((element) => !ancestry(element).slice(1).some((above) => all.has(above)));
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
  const [panel] = front.filter((element) => element instanceof HTMLElement && element.innerText.trim()).sort((one, other) => area(other) - area(one));
  return panel ? { panel: idOf(panel), front: front.map(idOf) } : null;
}
