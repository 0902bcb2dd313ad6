// What has been touched since the walk that the next one may build on.
import { parentNodeOf } from "./natives.js";

/** With more marks than this, a whole walk is as quick. */
const MOST_MARKS = 3000;

export class Marks {
  /** Elements to read again, whose children may be as they were. @type {Set<Node>} */
  elements = new Set();
  /** Elements to read again with all that is in them. @type {Set<Element>} */
  trees = new Set();

  /** All that is marked, and its ancestors: the elements that a walk has to enter. */
  paths() {
    /** @type {Set<Node>} */
    const paths = new Set();
    for (const marked of [this.elements, this.trees]) for (const node of marked) addPath(paths, node);
    return paths;
  }
}

/** Adds a node and its ancestors. @type {(paths: Set<Node>, node: Node | null) => void} */
export function addPath(paths, node) {
  for (; node && !paths.has(node); node = node instanceof ShadowRoot ? node.host : parentNodeOf.call(node)) paths.add(node);
}

/** Null while anything may have changed. @type {Marks | null} */
let marks = null;

/** Starts anew, and returns the marks so far. @param {boolean} keepsTrack */
export function takeMarks(keepsTrack) {
  const taken = marks;
  marks = keepsTrack ? new Marks() : null;
  return taken;
}

export const markEverything = () => void (marks = null);

/** @param {Node} node */
export function markElement(node) {
  if (marks && marks.elements.add(node).size > MOST_MARKS) markEverything();
}

/** @param {Element} element */
export function markTree(element) {
  if (marks && marks.trees.add(element).size > MOST_MARKS) markEverything();
}

/** @param {MutationRecord[]} records */
export function markMutations(records) {
  for (const { type, target, addedNodes } of marks ? records : []) {
    // The first summary and the first legend are special, so one that comes or goes changes the next.
    const isDeep = type === "attributes" || target instanceof HTMLDetailsElement || target instanceof HTMLFieldSetElement;
    if (isDeep) markTree(/** @type {Element} */ (target));
    else markElement(target);
    for (const node of addedNodes) if (node instanceof Element) markTree(node);
  }
}
