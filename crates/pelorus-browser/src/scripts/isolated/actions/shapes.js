// Points on what is not a box: the shapes of an SVG, and frames that are drawn in perspective.

/** How many points of an outline are tried, and how many shapes of a group. */
const [OUTLINE_POINTS, MOST_SHAPES] = [48, 8];
/** Points to a side, of the grid that is laid over a shape whose outline is not known or not painted. */
const GRID = 16;
/** The multiples of this share spread evenly, starting from anywhere, and fall in step with no dash pattern. */
const GOLDEN = 0.618034;

/**
 * Points that may hit a shape, or one in a group: first along its stroke, then all over its box.
 * @param {SVGElement} element
 * @returns {Generator<Point>}
 */
export const pointsOnShape = function* (element) {
  const shapes = [element, ...element.querySelectorAll("*")].filter((part) => part instanceof SVGGeometryElement);
  for (const shape of shapes.filter((part) => part.checkVisibility()).slice(0, MOST_SHAPES)) {
    const [length, toScreen] = [shape.getTotalLength(), shape.getScreenCTM()];
    for (let turn = 0; toScreen && length > 0 && turn < OUTLINE_POINTS; turn++) {
      const { x, y } = shape.getPointAtLength(length * ((0.5 + turn * GOLDEN) % 1)).matrixTransform(toScreen);
      // A mouse event has whole pixels.
      yield { x: Math.round(x), y: Math.round(y) };
    }
  }
  const { x, y, width, height } = element.getBoundingClientRect();
  for (let cell = 0; cell < GRID * GRID; cell++) {
    yield { x: Math.round(x + (width * ((cell % GRID) + 0.5)) / GRID), y: Math.round(y + (height * (Math.floor(cell / GRID) + 0.5)) / GRID) };
  }
};

/**
 * Where a point of an element's padding box is drawn, under any transform. The browser only tells the reverse, as an
 * event's offset, so Newton's method improves on a first guess.
 * @type {(element: Element, inside: Point, guess: Point) => Point}
 */
export function project(element, inside, guess) {
  const offsetAt = (/** @type {number} */ clientX, /** @type {number} */ clientY) => {
    const probe = new PointerEvent(`${CHANNEL}probe`, { clientX, clientY, view: window });
    element.dispatchEvent(probe);
    return { x: probe.offsetX, y: probe.offsetY };
  };
  const reach = 8;
  let { x, y } = guess;
  for (let turn = 0; turn < 8; turn++) {
    const [here, right, below] = [offsetAt(x, y), offsetAt(x + reach, y), offsetAt(x, y + reach)];
    const slopes = new DOMMatrix([right.x - here.x, right.y - here.y, below.x - here.x, below.y - here.y, 0, 0]);
    const move = slopes.inverse().transformPoint({ x: inside.x - here.x, y: inside.y - here.y });
    if (!Number.isFinite(move.x + move.y)) return guess;
    [x, y] = [x + reach * move.x, y + reach * move.y];
  }
  return { x, y };
}
