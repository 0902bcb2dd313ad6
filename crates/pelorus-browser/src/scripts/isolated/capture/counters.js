// Works out CSS counters, whose values no interface tells. It reads the whole document, so only exact names use it.
import { firstChildOf, nextSiblingOf } from "../dom/natives.js";
import { shadowOf } from "../dom/tree.js";

/** The `content` of every `::before` and `::after` that shows a counter, with numbers in place of the counters. */
export class Counters {
  /** For each name, the counters in scope, the innermost last. @type {Map<string, { value: number, depth: number }[]>} */
  open = new Map();
  /** @type {Record<"::before" | "::after", Map<Element, string>>} */
  content = { "::before": new Map(), "::after": new Map() };

  constructor() {
    this.visit(document.documentElement, 0);
  }

  /**
   * @param {Element} element
   * @param {number} depth
   */
  visit(element, depth) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    this.apply(style, depth);
    this.visitPart(element, "::before", depth + 1);
    for (
      let child = firstChildOf.call(shadowOf(element) ?? element);
      child;
      child = nextSiblingOf.call(child)
    ) {
      if (child instanceof Element) this.visit(child, depth + 1);
    }
    this.visitPart(element, "::after", depth + 1);
    // A counter reaches as far as the later siblings of the element that made it.
    for (const nested of this.open.values()) while ((nested.at(-1)?.depth ?? 0) > depth) nested.pop();
  }

  /**
   * @param {Element} element
   * @param {"::before" | "::after"} part
   * @param {number} depth
   */
  visitPart(element, part, depth) {
    const style = getComputedStyle(element, part);
    if (style.content === "none") return;
    this.apply(style, depth);
    const shown = /"(?:[^"\\]|\\.)*"|counter(s?)\(([^,)]+)(?:, "((?:[^"\\]|\\.)*)")?[^)]*\)/g;
    const resolved = style.content.replace(shown, (whole, all, name, separator) => {
      const values = this.open.get(name)?.map(({ value }) => value) ?? [];
      return name ? `"${(all ? values : values.slice(-1)).join(separator) || 0}"` : whole;
    });
    this.content[part].set(element, resolved);
  }

  /**
   * @param {CSSStyleDeclaration} style
   * @param {number} depth
   */
  apply({ counterReset, counterIncrement, counterSet }, depth) {
    for (const [change, list] of Object.entries({ reset: counterReset, add: counterIncrement, set: counterSet })) {
      for (const [, name = "", number] of list.matchAll(/(\S+) (-?\d+)/g)) {
        const nested = this.open.get(name) ?? [];
        this.open.set(name, nested);
        let counter = nested.at(-1);
        if (!counter || (change === "reset" && counter.depth < depth)) nested.push((counter = { value: 0, depth }));
        counter.value = Number(number) + (change === "add" ? counter.value : 0);
      }
    }
  }
}
