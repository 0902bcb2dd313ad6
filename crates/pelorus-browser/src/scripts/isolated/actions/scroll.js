// Scrolling.
import { elementOf } from "../dom/ids.js";
import { ancestry } from "../dom/tree.js";

/** A page turn keeps a little of what was in view, for orientation. */
const PAGE_SHARE = 0.85;

/** @type {(element: Element, sideways: boolean) => number} */
const room = (element, sideways) => {
  const isPage = element === document.scrollingElement;
  const overflow = getComputedStyle(element)[sideways ? "overflowX" : "overflowY"];
  // The body's overflow applies to the page, unless the root has one of its own.
  const handedOn = element === document.body && getComputedStyle(document.documentElement).overflow === "visible";
  if (!isPage && (handedOn || !/auto|scroll/.test(overflow))) return 0;
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
};

/** An application that fills the window scrolls in a panel: the largest one. @param {boolean} sideways */
const mainPanel = (sideways) => {
  const panels = [...document.querySelectorAll("*")].filter((element) => element.clientHeight > 0 && room(element, sideways) > 1);
  return panels.sort((one, other) => other.clientWidth * other.clientHeight - one.clientWidth * one.clientHeight)[0];
};

/** The nearest box that can scroll. @type {(element: Element, sideways: boolean) => Element | undefined} */
export const scrollerOf = (element, sideways) =>
  [...ancestry(element), document.scrollingElement ?? element].find((part) => room(part, sideways) > 1) ??
  (element === document.documentElement ? mainPanel(sideways) : undefined);

/** @type {Calls["scrollIntoView"]} */
export const scrollIntoView = (id) => {
  const element = elementOf(id);
  const boxed = element && ancestry(element).find((part) => part.getClientRects().length > 0);
  boxed?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
};

/** Scrolls the nearest box that can, and returns how far along it is in percent; null if none can. @type {Calls["scrollBox"]} */
export const scrollBox = (id, to) => {
  const element = id === null ? document.documentElement : elementOf(id);
  if (!element) return null;
  const share = parseFloat(to) / 100;
  const onlySideways = room(element, false) <= 1 && room(element, true) > 1;
  const sideways = to === "left" || to === "right" || (share >= 0 && onlySideways);
  const box = scrollerOf(element, sideways);
  if (!box) return null;
  // Pages that load more on scrolling watch for what comes into the window.
  if (box !== document.scrollingElement) box.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const position = () => (sideways ? box.scrollLeft : box.scrollTop);
  const turn = PAGE_SHARE * (sideways ? box.clientWidth : box.clientHeight) * (to === "up" || to === "left" ? -1 : 1);
  const offset = share >= 0 ? share * room(box, sideways) : position() + turn;
  const before = position();
  box.scrollTo({ [sideways ? "left" : "top"]: offset, behavior: "instant" });
  return { percent: Math.min(100, Math.round((100 * Math.abs(position())) / room(box, sideways))), moved: position() !== before };
};
