// What an element's box and computed style say of it and of its content.
import { Flag } from "../../generated/flags.js";
import { checkVisibility } from "../dom/natives.js";
import { isStruck } from "./figures.js";
import { CONTROL_TAGS } from "./item.js";
import { floats } from "./layers.js";

const INLINE_DISPLAYS = new Set(["inline", "contents", "ruby", "math", "block math"]);
/** @type {Record<string, number | undefined>} */
const CURSOR_FLAGS = { pointer: Flag.pointer, grab: Flag.grab, move: Flag.grab };
const WITH_VISIBILITY = { visibilityProperty: true };

/**
 * What an element hands down to its children.
 * @typedef {object} Inherited
 * @property {number} depth
 * @property {number} flags Those of `unrendered`, `clipped` and `outside` that apply.
 * @property {boolean} struck
 * @property {boolean} overflows Whether the facts of the element itself depend on the size of its content.
 * @property {boolean} isOutOfFlow Whether the element itself is, so that it may come to float with any style or size.
 * @property {string} cursor
 * @property {number} pressDepth The depth of the nearest ancestor that reacts to the pointer, links aside.
 * @property {boolean} whole Whether hidden content is wanted too.
 * @property {boolean} escapable Whether an absolutely placed element escapes the box that clips.
 * @property {boolean} boxless Whether elements count without a box, as a select's options do.
 */

/** @type {Inherited} */
export const TOP = { depth: 0, flags: 0, struck: false, overflows: false, isOutOfFlow: false, cursor: "", pressDepth: -99, whole: false, escapable: false, boxless: false };

/** @type {(one: Inherited, other: Inherited) => boolean} */
export const isSameInheritance = (one, other) => Object.entries(one).every(([name, value]) => value === other[/** @type {keyof Inherited} */ (name)]);

/** All that the facts of a box follow from, among its sizes. @param {Element} box */
export function overflowOf({ clientWidth, clientHeight, scrollWidth, scrollHeight }) {
  return +(clientWidth === 0) + 2 * +(clientHeight === 0) + 4 * +(scrollWidth > clientWidth + 1) + 8 * +(scrollHeight > clientHeight + 1);
}

/** @param {string} display */
export function isInline(display) {
  return INLINE_DISPLAYS.has(display);
}

/**
 * The flag `unrendered` or `invisible`, if either applies.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Inherited} above
 */
export function hiddenFlag(element, style, above) {
  if (checkVisibility.call(element, WITH_VISIBILITY)) return 0;
  const { display } = style;
  if (display === "none" || !(display === "contents" || above.boxless || checkVisibility.call(element)))
    return Flag.unrendered;
  return style.visibility === "visible" ? 0 : Flag.invisible;
}

/**
 * Returns the flags of an element's box, and sets in `inner` what its content inherits.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {Inherited} inner At first, what the element itself inherits.
 */
export function readBox(element, tag, style, inner) {
  if (inner.flags & Flag.clipped && escapesClip(element, style, inner)) inner.flags &= ~Flag.clipped;
  let { flags } = inner;
  const { cursor } = style;
  if (cursor !== inner.cursor) flags |= CURSOR_FLAGS[cursor] ?? 0;
  inner.cursor = cursor;
  inner.overflows = inner.isOutOfFlow = false;
  inner.struck = isStruck(style, inner.struck);
  inner.boxless ||= tag === "select";
  if (isInline(style.display) && tag !== "br") return flags;
  const { position } = style;
  inner.isOutOfFlow = position === "absolute" || position === "fixed";
  if (inner.isOutOfFlow && floats(element, style)) flags |= Flag.floats;
  return flags | Flag.block | readOverflow(element, tag, style, inner);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Inherited} above
 */
function escapesClip(element, { position }, above) {
  return (
    position === "fixed" || (position === "absolute" && above.escapable) || element.matches(":modal, :popover-open")
  );
}

/**
 * Returns the flag for a box that scrolls, and marks the content of one that has no room for any.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {Inherited} inner
 */
function readOverflow(element, tag, style, inner) {
  const { overflow } = style;
  if (overflow === "visible" || tag === "html" || CONTROL_TAGS.has(tag) || !(element instanceof HTMLElement)) return 0;
  // The viewport takes over the overflow of the body, unless the root has its own.
  if (tag === "body" && getComputedStyle(document.documentElement).overflow === "visible") return 0;
  inner.overflows = true;
  const [across = "", down = across] = overflow.split(" ");
  const { clientWidth, clientHeight } = element;
  if ((clientHeight === 0 && down !== "visible") || (clientWidth === 0 && across !== "visible")) {
    inner.flags |= Flag.clipped;
    inner.escapable = style.position === "static";
    return 0;
  }
  const scrollsDown = /auto|scroll/.test(down) && element.scrollHeight > clientHeight + 1;
  const scrollsAcross = /auto|scroll/.test(across) && element.scrollWidth > clientWidth + 1;
  return scrollsDown || scrollsAcross ? Flag.scrolls : 0;
}
