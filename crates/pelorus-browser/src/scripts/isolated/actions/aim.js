// Finds the point at which a pointer would reach an element.
import { elementOf, idOf } from "../dom/ids.js";
import { allRoots, ancestry, elementAt, matches, parentOf, shadowOf } from "../dom/tree.js";
import { lastMovedAt } from "../settle/changes.js";
import { nextFrame } from "../settle/event-loop.js";
import { scrollerOf } from "./scroll.js";
import { pointsOnShape, project } from "./shapes.js";

const CONTROL =
  "a[href],button,input,select,textarea,summary,iframe,[role=button],[role=link],[role=checkbox],[role=switch],[role=menuitem],[role=tab]";
/** Where to try in a box, as shares of its width and height. */
const SPOTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.25], [0.5, 0.75], [0.1, 0.15], [0.9, 0.85], [0.9, 0.15], [0.1, 0.85]];
/** Where to put an element, as a share of the view's height. Sticky bars may leave any band free. */
const ALIGNMENTS = [0.5, 1, 0, 0.75, 0.25, 0.88, 0.12, 0.62, 0.38];

/** @param {AimPurpose} purpose */
const ignoresCovers = (purpose) => purpose === "keys" || purpose === "locate";

/** The part of its picture that an area of an image map takes up. @param {HTMLAreaElement} area */
const boxOfArea = (area) => {
  const picture = document.querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`)?.getBoundingClientRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (!picture || numbers.length < 3) return picture;
  const radius = numbers.length === 3 ? /** @type {number} */ (numbers.pop()) : 0;
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs) - radius, Math.min(...ys) - radius];
  return new DOMRect(picture.x + left, picture.y + top, Math.max(...xs) + radius - left, Math.max(...ys) + radius - top);
};

/** @param {Element} element @returns {DOMRect[]} */
const boxesOf = (element) => {
  if (element instanceof HTMLAreaElement) return [boxOfArea(element) ?? []].flat();
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 1 && box.height > 1;
  // A shape's box leaves out its stroke, so that of a level line has no height.
  const withStroke = (/** @type {DOMRect} */ box) =>
    element instanceof SVGElement && box.width + box.height > 1 && !hasArea(box) ? new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2) : box;
  const boxes = [...element.getClientRects()].map(withStroke).filter(hasArea);
  if (boxes.length > 0) return boxes;
  // With `display: contents`, or floats for children, only the content has a size.
  const content = new Range();
  content.selectNodeContents(shadowOf(element) ?? element);
  return [...content.getClientRects()].filter(hasArea);
};

/** The element, and the labels that stand in for it when it is hidden. @param {Element} element */
const withLabels = (element) => [element, ...(/** @type {HTMLInputElement} */ (element).labels ?? [])];

/** @param {Element} element */
const isDrawn = (element) => getComputedStyle(element).visibility === "visible" && boxesOf(element).length > 0;

/** The ancestors of `hit` that do not hold `element`, innermost first. @type {(hit: Element, element: Element) => Element[]} */
const coverOf = (hit, element) => {
  const around = new Set(ancestry(element));
  return ancestry(hit).filter((part) => !around.has(part));
};

/** A drawn box or placeholder that lies over its own field. @type {(hit: Element, field: Element) => boolean} */
const isDecoration = (hit, field) => {
  const cover = coverOf(hit, field).at(-1) ?? hit;
  const [near, height] = [ancestry(field).slice(1, 4), cover.getBoundingClientRect().height];
  const isClose = near.some((ancestor) => ancestor !== document.body && (ancestor === cover || ancestor === parentOf(cover)));
  const isSmall = height <= Math.max(80, 1.5 * field.getBoundingClientRect().height);
  return isClose && isSmall && getComputedStyle(cover).position !== "fixed" && !hit.closest("a[href],button");
};

/** A label that a script ties to the box before it. @type {(hit: Element, box: Element) => boolean} */
const isLooseLabel = (hit, box) => hit instanceof HTMLLabelElement && !hit.control && box.nextElementSibling === hit;

/**
 * Whether a press on `hit` goes to `element`: plainly, by way of a control inside it, or not at all.
 * @type {(hit: Element | null, element: Element, purpose: AimPurpose) => "plain" | "nested" | undefined}
 */
const reaches = (hit, element, purpose) => {
  if (!hit) return undefined;
  const [path, targets] = [ancestry(hit), withLabels(element)];
  const depth = path.findIndex((part) => targets.includes(part));
  if (depth < 0) {
    const isBox = element.matches("input[type=checkbox],input[type=radio]") && (!hit.textContent?.trim() || isLooseLabel(hit, element));
    // The frame around a drop-down's input, or a web component's host, may take the press on its behalf.
    const isHost = hit === /** @type {ShadowRoot} */ (element.getRootNode()).host;
    const isFramed = purpose === "edit" || isBox || element.matches("input[role=combobox]");
    return isHost || (isFramed && isDecoration(hit, element)) ? "nested" : undefined;
  }
  const inner = path.slice(0, depth).find((part) => matches(part, CONTROL));
  if (!inner || inner.textContent?.trim() === element.textContent?.trim()) return "plain";
  // A link in a label takes the click for itself.
  return path[depth] === element ? "nested" : undefined;
};

/** @type {(element: Element, purpose: AimPurpose) => Aim} */
const search = (element, purpose) => {
  /** @type {Aim | undefined} */
  let fallback;
  /** @type {Element | null} */
  let cover = null;
  for (const box of withLabels(element).filter(isDrawn).flatMap(boxesOf).slice(0, 12)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width > 1 && height > 1 ? SPOTS : []) {
      const at = { x: left + width * across, y: top + height * down };
      const hit = elementAt(at.x, at.y);
      const reach = ignoresCovers(purpose) ? "plain" : reaches(hit, element, purpose);
      if (reach === "plain") return { at };
      if (reach) fallback ??= { at };
      cover ??= hit;
    }
  }
  if (cover && !fallback && element instanceof SVGElement) {
    const at = pointsOnShape(element).find(({ x, y }) => reaches(elementAt(x, y), element, purpose) === "plain");
    if (at) return { at };
  }
  if (fallback || !cover) return fallback ?? "hidden";
  const parts = coverOf(cover, element);
  if (parts.length === 0 && getComputedStyle(element).pointerEvents === "none") return "disabled";
  return { covered: (parts.length > 0 ? parts : [cover]).map(idOf) };
};

/** @type {(element: Element, alignment: number) => void} */
const reveal = (element, alignment) => {
  // An input that is parked beyond the page's edge can't be scrolled to, but its label can.
  const isOnPage = (/** @type {DOMRect} */ box) => box.right + scrollX > 0 && box.bottom + scrollY > 0;
  const drawn = withLabels(element).filter(isDrawn);
  const shown = drawn.find((part) => boxesOf(part).some(isOnPage)) ?? drawn[0] ?? element;
  const boxed = ancestry(shown).find((part) => part.getClientRects().length > 0);
  const edge = alignment === 0 ? "start" : alignment === 1 ? "end" : undefined;
  boxed?.scrollIntoView({ block: edge ?? "center", inline: edge ?? "nearest", behavior: "instant" });
  const scroller = edge || alignment === 0.5 ? undefined : scrollerOf(shown, false);
  scroller?.scrollBy({ top: (0.5 - alignment) * scroller.clientHeight, behavior: "instant" });
};

/** @param {Element} element */
const isInert = (element) => {
  const modals = allRoots().flatMap((root) => [...root.querySelectorAll("dialog:modal")]);
  const path = ancestry(element);
  const modal = path.findIndex((part) => modals.includes(part));
  return (modals.length > 0 && modal < 0) || path.slice(0, modal < 0 ? undefined : modal + 1).some((part) => matches(part, "[inert]"));
};

/** @param {Element} element */
const isDisabled = (element) =>
  element.matches(":disabled") || ancestry(element).some((part) => matches(part, "button:disabled,[aria-disabled=true]"));

/** Two frames are compared only if there is a sign of movement, so most steps wait for none. @param {Element} element */
const isMoving = async (element) => {
  const running = ancestry(element).flatMap((part) => part.getAnimations()).filter((animation) => animation.playState === "running");
  if (running.length === 0 && performance.now() - lastMovedAt(element) > 100) return false;
  const centre = () => {
    const box = element.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  };
  // An animation that has not had its first frame stands still for one more.
  if (running.some((animation) => animation.pending)) await nextFrame();
  const [x, y] = centre();
  await nextFrame();
  const [laterX, laterY] = centre();
  // A button that pulses for ever is as still as it will get.
  const pulses = running.length > 0 && running.every((animation) => animation.effect?.getComputedTiming().endTime === Infinity);
  return Math.hypot(laterX - x, laterY - y) > (pulses ? 2 : 0);
};

/** @type {Calls["aim"]} */
export const aim = async (id, purpose, attempt) => {
  const element = elementOf(id);
  if (!element?.isConnected) return "detached";
  if (!withLabels(element).some(isDrawn) && !(purpose === "edit" && element.checkVisibility())) return "hidden";
  if (purpose !== "locate") {
    if (isInert(element)) return "inert";
    if (purpose !== "hover" && isDisabled(element)) return "disabled";
    if (await isMoving(element)) return "moving";
  }
  // A frame's own view says nothing of whether the page around it shows that part.
  let aim = attempt > 0 && window !== top ? "hidden" : search(element, purpose);
  const isReady = () => typeof aim === "object" && "at" in aim;
  if (isReady()) return /** @type {Aim} */ (aim);
  for (let turn = 0; turn < ALIGNMENTS.length && !isReady(); turn++) {
    reveal(element, ALIGNMENTS[(turn + Math.max(0, attempt - 1)) % ALIGNMENTS.length]);
    aim = search(element, purpose);
  }
  if (!isReady()) reveal(element, 0.5);
  // The page's scroll handlers run with the next frame, and may move things again.
  await nextFrame();
  if (!element.isConnected) return "detached";
  aim = search(element, purpose);
  // Editors and code boxes take their keys through a field with no size, or one placed off screen.
  if (aim === "hidden" && purpose === "edit") return { at: { x: 0, y: 0 } };
  return aim === "hidden" && hasVisiblePart(element) ? "offscreen" : /** @type {Aim} */ (aim);
};

/** Carries a point in a frame's viewport into the viewport of this document, which holds the frame. @type {Calls["aimThroughFrame"]} */
export const aimThroughFrame = (id, point, purpose) => {
  const frame = elementOf(id);
  if (!(frame instanceof HTMLElement && frame.isConnected)) return "detached";
  let turn = new DOMMatrix().scale(frame.currentCSSZoom);
  let isFlat = true;
  for (const part of ancestry(frame)) {
    const { transform, rotate, scale, perspective } = getComputedStyle(part);
    isFlat &&= perspective === "none" && !rotate.includes(" ");
    const steps = [/^\S+deg$/.test(rotate) && `rotate(${rotate})`, scale !== "none" && `scale(${scale.split(" ", 2)})`, transform !== "none" && transform];
    turn = new DOMMatrix(steps.filter(Boolean).join(" ")).multiply(turn);
  }
  // However a box is scaled or turned, its centre stays the centre of its bounding box.
  const [box, { paddingLeft, paddingTop }] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const dx = point.x + frame.clientLeft + parseFloat(paddingLeft) - frame.offsetWidth / 2;
  const dy = point.y + frame.clientTop + parseFloat(paddingTop) - frame.offsetHeight / 2;
  const flat = { x: box.x + box.width / 2 + turn.a * dx + turn.c * dy, y: box.y + box.height / 2 + turn.b * dx + turn.d * dy };
  const at = isFlat && turn.is2D ? flat : project(frame, { x: point.x + parseFloat(paddingLeft), y: point.y + parseFloat(paddingTop) }, flat);
  const hit = elementAt(at.x, at.y);
  if (!hit) return "hidden";
  if (hit === frame || ignoresCovers(purpose)) return { at };
  return isInert(frame) ? "inert" : { covered: [hit, ...coverOf(hit, frame)].map(idOf) };
};

/** @type {(hit: Element | null, element: Element) => boolean} */
export const pressReaches = (hit, element) => !!reaches(hit, element, "press");
/** Whether the element, or a label that stands in for it, is drawn with some size. @param {Element} element */
export const hasVisiblePart = (element) => withLabels(element).some(isDrawn);

/** @type {Calls["boxOf"]} */
export const boxOf = (id) => {
  const element = elementOf(id);
  const boxes = element?.isConnected ? boxesOf(element) : [];
  if (boxes.length === 0) return null;
  const [x, y] = [boxes.reduce((least, box) => Math.min(least, box.left), Infinity), boxes.reduce((least, box) => Math.min(least, box.top), Infinity)];
  return { x, y, width: boxes.reduce((most, box) => Math.max(most, box.right - x), 0), height: boxes.reduce((most, box) => Math.max(most, box.bottom - y), 0) };
};
