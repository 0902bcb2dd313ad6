// Closed shadow roots that come with the markup pass no hook. These are the elements to ask the browser about.
import { getAttribute } from "../dom/natives.js";
import { shadowOf } from "../dom/tree.js";

/** The standard elements that can have a shadow root. */
const HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
/** Up to this many elements in a document, it is cheap to ask about each one. */
const SMALL_DOCUMENT = 150;

/** @type {WeakSet<Element>} */
const examined = new WeakSet();
/** @type {Element[]} */
export const possibleHosts = [];

/** @param {Element} element */
export function notePossibleHost(element) {
  if (examined.has(element)) return;
  examined.add(element);
  possibleHosts.push(element);
}

/**
 * The element's shadow root, if it is known to have one.
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} isNew Whether no walk has seen it yet.
 * @param {number} elementCount
 */
export function shadowRootOf(element, tag, isNew, elementCount) {
  const isCustom = tag.includes("-");
  if (!isCustom && !HOST_TAGS.has(tag)) return null;
  const root = shadowOf(element);
  if (root || !isNew) return root;
  const child = element.firstElementChild;
  const showsMoreThanItHolds = () => element.textContent?.trim() === "" && element.clientHeight > 0;
  if (
    isCustom ||
    elementCount <= SMALL_DOCUMENT ||
    (child ? getAttribute.call(child, "slot") !== null : showsMoreThanItHolds())
  ) {
    notePossibleHost(element);
  }
  return null;
}

/** The elements that the walks since the last call took for possible hosts. */
export const takePossibleHosts = () => possibleHosts.splice(0);
