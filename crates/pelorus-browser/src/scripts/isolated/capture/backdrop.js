// Tells what really keeps the rest of a page out of reach, by the backdrop that it stands on.

/** How many of the page's controls are tried for being under a backdrop. */
const MOST_TRIED = 40;

/**
 * The middle of the part of an element that is in the window.
 * @param {Element} element
 * @returns {[number, number] | null}
 */
function middleInView(element) {
  const box = element.getBoundingClientRect();
  const [left, right, top, bottom] = [Math.max(box.left, 0), Math.min(box.right, innerWidth), Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  // A link for screen readers is a speck, which any layout may lie over.
  return right - left > 5 && bottom - top > 5 ? [(left + right) / 2, (top + bottom) / 2] : null;
}

/** What is drawn where an element is, from the top down. @param {Element} element */
export function stackAt(element) {
  const middle = middleInView(element);
  return middle ? document.elementsFromPoint(...middle) : [];
}

/** @param {Element} element */
export function fillsWindow(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= 0.95 * innerWidth && height >= 0.95 * innerHeight && /fixed|absolute/.test(getComputedStyle(element).position);
}

/**
 * Some controls that a backdrop may lie over. Those that are scrolled away can't tell.
 * @param {Element} backdrop
 * @param {string} selector
 */
export function controlsBeside(backdrop, selector) {
  const controls = document.querySelectorAll(selector).values();
  return controls.filter((control) => !backdrop.contains(control) && control.checkVisibility() && middleInView(control)).take(MOST_TRIED);
}

/**
 * Whether something that fills the window lies under the element, and over other controls.
 * @param {Element} element
 */
export function standsOverBackdrop(element) {
  const stack = stackAt(element);
  const backdrops = stack.includes(element) ? stack.slice(stack.indexOf(element)).filter(fillsWindow) : [];
  return backdrops.some((backdrop) =>
    controlsBeside(backdrop, "a[href],button").some((control) => {
      const above = stackAt(control);
      return above.includes(backdrop) && !above.slice(0, above.indexOf(backdrop)).includes(control);
    }),
  );
}
