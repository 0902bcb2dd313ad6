// Finds the elements that the settings of a snapshot name.
/* global Flag, parentNodeOf */
/* exported Refusal, selectEverywhere, Chosen */

/**
 * @typedef {object} WalkRequest
 * @property {string | number | null} scope CSS, or an element's number.
 * @property {string} include CSS.
 * @property {string} exclude CSS.
 * @property {string[][]} classes The classes to include, and those to exclude.
 * @property {number[]} requested Elements to report even if they are hidden.
 * @property {boolean} details Whether the JSON form is wanted.
 * @property {number} mostElements
 * @property {number} mostLevels
 */

/** Ends a walk. Its message is for the Rust side to read. */
class Refusal extends Error {}

/**
 * The elements that match, in the document and in every shadow root.
 * @param {string} css
 */
function selectEverywhere(css) {
  /** @type {Set<Element>} */
  const found = new Set();
  /** @type {(Document | ShadowRoot)[]} */
  const roots = css ? [document] : [];
  for (const root of roots) {
    try {
      for (const element of root.querySelectorAll(css)) found.add(element);
    } catch {
      throw new Refusal(JSON.stringify({ invalidCss: css.toWellFormed() }));
    }
    for (const element of root.querySelectorAll("*")) {
      const shadow = pelorus.shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return found;
}

/** The scope of a walk, and what it includes and excludes. */
class Chosen {
  /** The ancestors of all that has to be reached. @type {Set<Node>} */
  paths = new Set();

  /** @param {WalkRequest} request */
  constructor({ scope, include, exclude, classes }) {
    /** @type {(css: string, names?: string[]) => Set<Element>} */
    const select = (css, names = []) =>
      selectEverywhere([css, ...names.map((name) => `.${CSS.escape(name)}`)].filter(Boolean).join(", "));
    this.included = select(include, classes[0]);
    this.excluded = select(exclude, classes[1]);

    const byNumber = typeof scope === "number" ? pelorus.elementOf(scope) : null;
    this.scope = typeof scope === "string" ? select(scope) : new Set(byNumber ? [byNumber] : []);
    // The scope may lie in a frame.
    const frames = scope !== null ? select("iframe, frame") : [];
    for (const element of [...this.included, ...this.scope, ...frames]) {
      /** @type {Node | null} */
      let node = element;
      for (; node && !this.paths.has(node); node = node instanceof ShadowRoot ? node.host : parentNodeOf.call(node))
        this.paths.add(node);
    }
  }

  /** @param {Element} element */
  flagsOf(element) {
    if (this.included.size + this.excluded.size === 0) return 0;
    return (this.included.has(element) ? Flag.included : 0) | (this.excluded.has(element) ? Flag.excluded : 0);
  }

  /**
   * Whether the walk has to enter an element that it would pass by. Any part of a shadow tree may hold the right slot.
   * @param {Element} element
   */
  leadsOn(element) {
    if (this.paths.size === 0) return false;
    const root = element.getRootNode();
    return this.paths.has(element) || (root instanceof ShadowRoot && this.paths.has(root.host));
  }
}
