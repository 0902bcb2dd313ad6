// Tells what really keeps the rest of a page out of reach, by the backdrop that it stands on.

/** How many of the page's controls are tried for being under a backdrop. */
const MOST_TRIED = 20;

/**
 * What is drawn at the middle of an element, from the top down.
 * @param {Element} element
 */
function stackAt(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  // A link for screen readers is a speck, which any layout may lie over.
  return width > 5 && height > 5 ? document.elementsFromPoint(x + width / 2, y + height / 2) : [];
}

/** @param {Element} element */
export function fillsWindow(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= 0.95 * innerWidth && height >= 0.95 * innerHeight && /fixed|absolute/.test(getComputedStyle(element).position);
}

/**
 * Whether something that fills the window lies under the element, and over other controls.
 * @param {Element} element
 */
export function standsOverBackdrop(element) {
  const stack = stackAt(element);
  const backdrops = stack.includes(element) ? stack.slice(stack.indexOf(element)).filter(fillsWindow) : [];
  return backdrops.some((backdrop) => {
    const others = [...document.querySelectorAll("a[href],button")].filter((control) => !backdrop.contains(control) && control.checkVisibility());
    return others.slice(0, MOST_TRIED).some((control) => {
      const above = stackAt(control);
      return above.includes(backdrop) && !above.slice(0, above.indexOf(backdrop)).includes(control);
    });
  });
}
