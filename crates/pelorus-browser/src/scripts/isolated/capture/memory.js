// What a walk leaves for the next, so that it need enter only what may have changed. Rust keeps the rows themselves.
//
// An element is read again if a mutation touched it, if a style rule may apply differently, if a probe of it gives
// another answer, or if it is volatile. Where none of these can be known, there is no memory, and the walk is whole.
import { Marks, markTree, takeMarks } from "../dom/stale.js";
import { focusedElement } from "../dom/tree.js";
import { Restyling, conditionsOf, readSheets } from "./restyling.js";

/** @import { Inherited } from "./boxes.js" */

/** A smaller document is read as quickly as it is checked. */
const FEWEST_ELEMENTS = 400;
/** Most documents are read only once, so a first walk leaves a memory only where a second would be slow. */
const FEWEST_AT_FIRST = 2500;

/**
 * Where an element's rows were, and what the walk knew around them.
 * @typedef {object} Trace
 * @property {Trace | null} parent
 * @property {Item} item
 * @property {Inherited} inner What it handed down.
 * @property {number} offset Of its first row, from that of its parent.
 * @property {number} length The number of its rows.
 * @property {number} texts How many of those are text with more than white space.
 * @property {boolean} followsDigits
 * @property {Text | null} digits The text that it ends with, if that ends in a digit.
 */

/** @type {Memory | null} */
let latest = null;
let isFirstWalk = true;
/** Starts anywhere, since Rust may hold the rows of an earlier script in this document. */
let lastVersion = Math.floor(Math.random() * 2 ** 30);

// A picture that fails is drawn as another kind of box.
const onLoaded = (/** @type {Event} */ { target }) => target instanceof HTMLImageElement && markTree(target);

export class Memory {
  version = 0;
  /** @type {WeakMap<Element, Trace>} */
  traces = new WeakMap();
  /** @type {Trace | null} */
  root = null;
  /** Questions about what changes with no sign, such as a value or a size. @type {{ element: Element, trace: Trace, ask: (element: any) => unknown, answer: unknown }[]} */
  probes = [];
  /** What the next walk has to read again in any case. */
  volatile = new Marks();
  /** The elements that show something else under the pointer. @type {Set<Element>} */
  revealing = new Set();
  /** The elements that this walk has to enter. @type {Set<Node>} */
  paths = new Set();
  /** Those of them in which nothing can be kept. @type {Set<Element>} */
  trees = new Set();

  /**
   * @param {CSSStyleSheet[]} sheets
   * @param {unknown[]} conditions
   */
  constructor(sheets, conditions) {
    this.conditions = conditions;
    this.restyling = new Restyling(sheets);
  }

  /**
   * The memory for a walk: the last one if Rust has its rows and it still holds, or else an empty one, or none.
   * @param {WalkRequest} request
   * @param {{ elementCount: number, hasManyInputs: boolean }} size
   * @param {Set<Element>} revealing
   */
  static recall({ since }, { elementCount, hasManyInputs }, revealing) {
    const earlier = latest;
    latest = null;
    const sheets = elementCount >= (isFirstWalk ? FEWEST_AT_FIRST : FEWEST_ELEMENTS) ? readSheets() : null;
    isFirstWalk = false;
    const touched = takeMarks(sheets !== null);
    if (!sheets) return null;
    const { URL, baseURI, designMode, fullscreenElement } = document;
    const conditions = [URL, baseURI, designMode, fullscreenElement, innerWidth, innerHeight, hasManyInputs, ...conditionsOf(sheets)];
    const isSame = (/** @type {unknown[]} */ before) => before.length === conditions.length && before.every((it, at) => it === conditions[at]);
    const holds = touched && earlier?.version === since && isSame(earlier.conditions);
    const [memory, marks] = holds ? [earlier, touched] : [new Memory(sheets, conditions), new Marks()];
    if (!holds) marks.trees.add(document.documentElement);
    for (const type of ["load", "error"]) document.addEventListener(type, onLoaded, true);
    return memory.prepare(marks, revealing) ? memory : null;
  }

  /**
   * Works out what the walk has to enter. Returns false if that can't be known.
   * @param {Marks} marks
   * @param {Set<Element>} revealing
   */
  prepare(marks, revealing) {
    if (!this.restyling.mark(marks)) return false;
    const { elements, trees } = marks;
    for (const element of this.volatile.elements) elements.add(element);
    for (const element of this.volatile.trees) trees.add(element);
    this.volatile = new Marks();
    // These get facts from elsewhere once the walk is over.
    const labels = [...document.querySelectorAll("label")];
    for (const element of [focusedElement(), ...labels, ...labels.map((label) => label.control)]) {
      if (element) [elements, this.volatile.elements].forEach((marked) => marked.add(element));
    }
    for (const element of revealing.symmetricDifference(this.revealing)) elements.add(element);
    this.revealing = new Set(revealing);
    this.probes = this.probes.filter(({ trace }) => this.isCurrent(trace));
    for (const { element, ask, answer } of this.probes) if (ask(element) !== answer) elements.add(element);
    [this.paths, this.trees] = [marks.paths(), trees];
    return true;
  }

  /** Whether its rows are among those of the last walk. Each walk makes a new root. @param {Trace} trace */
  isCurrent(trace) {
    while (trace.parent) trace = trace.parent;
    return trace === this.root;
  }

  /** Makes this what the next walk builds on, and returns the number by which Rust asks for that. */
  keep() {
    latest = this;
    return (this.version = ++lastVersion);
  }
}
