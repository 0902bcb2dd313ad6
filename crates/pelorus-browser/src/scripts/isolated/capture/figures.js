// What the way in which text is drawn says of it. Prices rely on this: an old one is struck out, and cents are raised.
import { Flag } from "../../generated/flags.js";

/** Differences up to this many pixels come from rounding and from the choice of font. */
const SLACK = 1.5;

/**
 * Whether the element's text has a line through it. A line runs on through all content that is in the same flow.
 * @type {(style: CSSStyleDeclaration, isInStruck: boolean) => boolean}
 */
export const isStruck = (style, isInStruck) =>
  style.textDecorationLine.includes("line-through") ||
  (isInStruck && !style.display.startsWith("inline-") && style.float === "none" && !/absolute|fixed/.test(style.position));

/** Whether all that it holds is a short text with a number in it, as a price is. @param {Element} element */
export const holdsFigure = (element) => !element.getElementsByTagName("*")[3] && /^(?=.*\d).{1,24}$/.test(element.textContent?.trim() ?? "");

/** Whether `::before` or `::after` draws a thin line across the middle of the element. @param {Element} element */
export function hasLineAcross(element) {
  const { width, height } = element.getBoundingClientRect();
  return ["::before", "::after"].some((part) => {
    const line = getComputedStyle(element, part);
    if (line.content === "none" || line.position !== "absolute" || getComputedStyle(element).position === "static") return false;
    const [top, thickness] = [parseFloat(line.top), parseFloat(line.height)];
    return thickness <= 3 && top > 0.3 * height && top < 0.7 * height && parseFloat(line.width) > 0.8 * width;
  });
}

/** @type {(text: Text, offset: number) => DOMRect} */
function boxOfCharacter(text, offset) {
  const range = new Range();
  range.setStart(text, offset);
  range.setEnd(text, offset + 1);
  return range.getBoundingClientRect();
}

/** The flag for digits that follow other digits with no space, and yet are no part of their number. @type {(before: Text, after: Text) => number} */
export function seamFlag(before, after) {
  const [last, first] = [boxOfCharacter(before, before.length - 1), boxOfCharacter(after, 0)];
  if (last.height === 0 || first.height === 0) return 0;
  if (first.bottom < last.bottom - last.height / 5) return Flag.raised;
  const gap = Math.max(first.left - last.right, last.left - first.right);
  return Math.max(gap, Math.abs(first.height - last.height), Math.abs(first.bottom - last.bottom)) > SLACK ? Flag.apart : 0;
}
