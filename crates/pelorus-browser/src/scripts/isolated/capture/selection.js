// Finds the elements that the settings of a snapshot name.
import { Flag } from "../../generated/flags.js";
import { elementOf } from "../dom/ids.js";
import { addPath } from "../dom/stale.js";
import { shadowOf } from "../dom/tree.js";

/** Ends a walk. */
export class WalkError extends Error {
  /** @param {WalkRefusal} refusal */
  constructor(refusal) {
    super();
    this.refusal = refusal;
  }
}

/**
 * The elements that match, in the document and in every shadow root.
 * @param {string} css
 */
export function selectEverywhere(css) {
  /** @type {Set<Element>} */
  const found = new Set();
  /** @type {(Document | ShadowRoot)[]} */
  const roots = css ? [document] : [];
  for (const root of roots) {
    try {
      for (const element of root.querySelectorAll(css)) found.add(element);
    } catch {
      throw new WalkError({ invalidCss: css.toWellFormed() });
    }
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return found;
}

/** The scope of a walk, and what it includes and excludes. */
export class WalkFilter {
  /** The ancestors of all that has to be reached. @type {Set<Node>} */
  paths = new Set();

  /** @param {WalkRequest} request */
  constructor({ scope, include, exclude, includeClasses, excludeClasses }) {
    /** @type {(css: string, names?: string[]) => Set<Element>} */
    const select = (css, names = []) =>
      selectEverywhere([css, ...names.map((name) => `.${CSS.escape(name)}`)].filter(Boolean).join(", "));
    this.included = select(include, includeClasses);
    this.excluded = select(exclude, excludeClasses);

    const byNumber = typeof scope === "number" ? elementOf(scope) : null;
    this.scope = typeof scope === "string" ? select(scope) : new Set(byNumber ? [byNumber] : []);
    // The scope may lie in a frame.
    const frames = scope !== null ? select("iframe, frame") : [];
    for (const element of [...this.included, ...this.scope, ...frames]) addPath(this.paths, element);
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
