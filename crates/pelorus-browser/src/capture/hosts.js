// Closed shadow roots that come with the markup pass no hook. These are the elements to ask the browser about.
/* global getAttribute */
/* exported suspects, suspect, shadowRootOf */

/** The standard elements that can have a shadow root. */
const HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
/** Up to this many elements in a document, it is cheap to ask about each one. */
const SMALL_DOCUMENT = 150;

/** @type {WeakSet<Element>} */
const examined = new WeakSet();
/** @type {Element[]} */
const suspects = [];

/** @param {Element} element */
function suspect(element) {
  if (examined.has(element)) return;
  examined.add(element);
  suspects.push(element);
}

/**
 * The element's shadow root, if it is known to have one.
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} isNew Whether no walk has seen it yet.
 * @param {number} elementCount
 */
function shadowRootOf(element, tag, isNew, elementCount) {
  const isCustom = tag.includes("-");
  if (!isCustom && !HOST_TAGS.has(tag)) return null;
  const root = pelorus.shadowOf(element);
  if (root || !isNew) return root;
  const child = element.firstElementChild;
  const showsMoreThanItHolds = () => element.textContent?.trim() === "" && element.clientHeight > 0;
  if (
    isCustom ||
    elementCount <= SMALL_DOCUMENT ||
    (child ? getAttribute.call(child, "slot") !== null : showsMoreThanItHolds())
  ) {
    suspect(element);
  }
  return null;
}

Object.assign(pelorus, { takeSuspects: () => suspects.splice(0) });
