// Reads style sheets for what computed styles are slow to tell, or can't.
import { getAttribute } from "../dom/natives.js";
import { rulesOf } from "./foreign-sheets.js";
import { forgetReach } from "./reach.js";

/**
 * @typedef {object} SheetFacts
 * @property {number} length The number of rules when it was read.
 * @property {CSSRule} [first] The first of them, which a sheet that is replaced whole does not keep.
 * @property {string[]} generating What an element needs for a rule to give it text: `.class`, `#id`, a tag, or `*`.
 * @property {string[]} drawing The same for a rule that lays an empty box over it, which may be a line through its text.
 * @property {string[]} revealing Selectors of elements that show something else while the pointer is over them.
 * @property {CSSImportRule[]} imports They may still be loading, so their sheets are looked up each time.
 */

/** @type {WeakMap<CSSStyleSheet, SheetFacts>} */
let sheetFacts = new WeakMap();

/** Forgets what a sheet said, or what all did. @param {CSSStyleSheet | undefined} sheet */
export function forgetSheet(sheet) {
  if (sheet) sheetFacts.delete(sheet);
  else sheetFacts = new WeakMap();
  forgetReach(sheet);
}

/**
 * The one part of a selector's last compound that is quickest to test.
 * @param {string} selector
 */
function selectorKey(selector) {
  const compound = selector.split(/[\s>+~]+/).at(-1) ?? "";
  if (compound.includes("\\")) return "*";
  return /[.#][^.#:&]+/.exec(compound)?.[0] ?? /^[\w-]+/.exec(compound)?.[0].toLowerCase() ?? "*";
}

/**
 * @param {CSSStyleRule} rule
 * @param {SheetFacts} facts
 */
function readStyleRule(rule, facts) {
  const list = rule.selectorText;
  const content = /::(?:before|after)/.test(list) ? rule.style.content : "";
  const isBlank = content === '""' || content === '" "';
  if (isBlank ? rule.style.position === "absolute" : !/^(?:|none|normal)$/.test(content)) {
    let bare = list;
    for (let nested = ""; nested !== bare; bare = bare.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")) nested = bare;
    (isBlank ? facts.drawing : facts.generating).push(
      ...bare
        .split(",")
        .filter((selector) => selector.includes("::"))
        .map(selectorKey),
    );
  }
  if (list.includes(":hover ")) {
    const { display, visibility, maxHeight } = rule.style;
    if ((display === "" || display === "none") && visibility !== "visible" && maxHeight === "") return;
    for (const [, trigger] of list.matchAll(/(?:^|, )([^,()&]*[^,()&\s]):hover /g))
      if (trigger) facts.revealing.push(trigger);
  }
}

/**
 * @param {CSSRuleList} rules
 * @param {SheetFacts} facts
 */
function readRules(rules, facts) {
  for (let index = 0, count = rules.length; index < count; index++) {
    const rule = rules[index];
    if (rule instanceof CSSStyleRule) readStyleRule(rule, facts);
    else if (rule instanceof CSSImportRule) facts.imports.push(rule);
    if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule) readRules(rule.cssRules, facts);
  }
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {SheetFacts}
 */
function readSheet(sheet) {
  const rules = rulesOf(sheet);
  // It could say anything.
  if (!rules) return { length: 0, generating: ["*"], drawing: [], revealing: [], imports: [] };
  let facts = sheetFacts.get(sheet);
  if (facts?.length !== rules.length || facts.first !== rules[0]) {
    facts = { length: rules.length, first: rules[0], generating: [], drawing: [], revealing: [], imports: [] };
    readRules(rules, facts);
    sheetFacts.set(sheet, facts);
  }
  return facts;
}

/** What the style sheets of the roots in a walk say. */
export class Styles {
  /** @type {Set<string>} */
  generating = new Set();
  /** @type {Set<string>} */
  drawing = new Set();
  /** @type {Set<Element>} */
  revealing = new Set();

  /** @param {Document | ShadowRoot} root */
  add(root) {
    const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
    for (const sheet of sheets) {
      const { generating, drawing, revealing, imports } = readSheet(sheet);
      sheets.push(...imports.flatMap((rule) => rule.styleSheet ?? []));
      for (const key of generating) this.generating.add(key);
      for (const key of drawing) this.drawing.add(key);
      if (revealing.length === 0) continue;
      for (const element of root.querySelectorAll(`:is(${revealing.join()})`)) this.revealing.add(element);
    }
  }

  /**
   * Whether `::before` or `::after` may have text. To compute their styles costs more than all else in a walk.
   * @param {Element} element
   * @param {string} tag
   */
  mayGenerate(element, tag) {
    return hasKey(this.generating, element, tag);
  }

  /** Whether one of them may be an empty box that lies over the element. @type {(element: Element, tag: string) => boolean} */
  mayDraw(element, tag) {
    return hasKey(this.drawing, element, tag);
  }
}

/** @type {(keys: Set<string>, element: Element, tag: string) => boolean} */
function hasKey(keys, element, tag) {
  if (keys.size === 0) return false;
  if (keys.has("*") || keys.has(tag) || keys.has(`#${getAttribute.call(element, "id")}`)) return true;
  const classes = getAttribute.call(element, "class")?.split(/\s+/) ?? [];
  return classes.some((name) => keys.has(`.${name}`));
}
