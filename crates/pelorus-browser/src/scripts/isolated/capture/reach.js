// Finds the style rules that can change what a walk reads of an element, although nothing touched it or its ancestors.
import { rulesOf } from "./foreign-sheets.js";

/** The properties that a walk's facts follow from, without their hyphens. What follows from layout is measured anew. */
const READ_PROPERTY =
  /^(?:all|display|visibility|cursor|overflow[xy]?|overflow(?:block|inline)|position|(?:css)?float|content|contentvisibility|textdecoration(?:line)?|appearance|writingmode|webkit(?:textsecurity|lineclamp|boxorient))$/i;
/** Escapes, strings and attribute selectors, in which signs mean nothing. */
const LITERAL = /\\.|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]/gs;

/**
 * @typedef {object} Reach
 * @property {{ selector: string, classes: string[] }[]} remote Selectors that depend on siblings, content or states
 *   such as `:hover`, each with classes that a document needs for it to match.
 * @property {string[]} sized Selectors under `@container`, which may apply or not with any change of layout.
 * @property {Set<string>} media The queries of its `@media` rules.
 * @property {CSSImportRule[]} imports
 * @property {boolean} isOpaque Whether it has rules that can't be read, or that are not understood here.
 */

/** @type {WeakMap<CSSStyleSheet, Reach>} */
let known = new WeakMap();

/** @param {CSSStyleSheet | undefined} sheet */
export const forgetReach = (sheet) => void (sheet ? known.delete(sheet) : (known = new WeakMap()));

/** Takes a name as CSS or as a script writes it. A variable may end up in any property. @param {string} name */
export const isReadProperty = (name) => name.startsWith("--") || READ_PROPERTY.test(name.replaceAll("-", ""));

/** The selectors of a list, each with its parts outside brackets. @param {string} list */
function split(list) {
  const masked = list.replace(LITERAL, (literal) => "%".repeat(literal.length));
  const parts = [];
  for (let [at, start, depth, bare] = [0, 0, 0, ""]; at <= list.length; at++) {
    if (at === list.length || (masked[at] === "," && depth === 0)) {
      parts.push({ selector: list.slice(start, at).trim(), masked: masked.slice(start, at).trim(), bare });
      [start, bare] = [at + 1, ""];
    } else if (masked[at] === "(") depth++;
    else if (masked[at] === ")") depth--;
    else if (depth === 0) bare += masked[at] === "%" && (list[at] === "\\" || list[at - 1] === "\\") ? list[at] : masked[at].replace("%", " ");
  }
  return parts;
}

/** @param {string} masked */
const isRemote = (masked) => /[+~]|(?<!:):(?!:|not\(|is\(|where\(|root\b)/.test(masked);

/** @type {(list: string, style: CSSStyleDeclaration, isSized: boolean, reach: Reach) => void} */
function readDeclarations(list, style, isSized, reach) {
  if (!(isSized || (/[+~:]/.test(list) && isRemote(list.replace(LITERAL, "%")))) || !Array.from(style).some(isReadProperty)) return;
  for (const { selector: whole, masked, bare } of split(list)) {
    const end = masked.indexOf("::");
    // The other pseudo-elements are not read, or are in shadow trees, which are always read again.
    if (end >= 0 && !/^::(?:before|after|details-content)/.test(masked.slice(end))) continue;
    const selector = end < 0 ? whole : `${whole.slice(0, end)}:where(*)`;
    // A class with an escape by number is simply not asked for.
    const written = /\\[\da-f]/i.test(bare) ? [] : (bare.match(/(?<!\\)\.(?:\\.|[^\s.#:>+~*&|\\])+/g) ?? []);
    if (isSized) reach.sized.push(selector);
    else if (isRemote(masked)) reach.remote.push({ selector, classes: written.map((name) => name.slice(1).replace(/\\(.)/g, "$1").toLowerCase()) });
  }
}

/** `outer` is the selector of the rule that these are nested in. @type {(rules: CSSRuleList, outer: string, isSized: boolean, reach: Reach) => void} */
function readRules(rules, outer, isSized, reach) {
  for (let index = 0, count = rules.length; index < count; index++) {
    const rule = rules[index];
    if (rule instanceof CSSStyleRule) {
      const own = rule.selectorText;
      const list = outer ? own.replace(new RegExp(`${LITERAL.source}|&`, "gs"), (part) => (part === "&" ? `:is(${outer})` : part)) : own;
      readDeclarations(list, rule.style, isSized, reach);
      readRules(rule.cssRules, list, isSized, reach);
    } else if (rule instanceof CSSNestedDeclarations) readDeclarations(outer, rule.style, isSized, reach);
    else if (rule instanceof CSSImportRule) reach.imports.push(rule);
    else if (rule instanceof CSSGroupingRule && !(rule instanceof CSSPageRule)) {
      if (rule instanceof CSSMediaRule) reach.media.add(rule.media.mediaText);
      const isKnown = [CSSConditionRule, CSSLayerBlockRule, CSSStartingStyleRule].some((kind) => rule instanceof kind);
      reach.isOpaque ||= !isKnown;
      readRules(rule.cssRules, outer, isSized || rule instanceof CSSContainerRule, reach);
    }
  }
}

/** @param {CSSStyleSheet} sheet */
export function reachOf(sheet) {
  let reach = known.get(sheet);
  if (reach) return reach;
  const rules = rulesOf(sheet);
  reach = { remote: [], sized: [], media: new Set(), imports: [], isOpaque: !rules };
  if (rules) readRules(rules, "", false, reach);
  known.set(sheet, reach);
  return reach;
}
