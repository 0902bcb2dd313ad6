// Tells the isolated world of changes to style sheets that leave the DOM as it is.
// The page may replace any built-in later, so only those captured here are used.
import { Topic } from "../messages.js";
import { observe, observeReads, receive, send, sendNode } from "./hooking.js";

const { apply } = Reflect;
const { add, has } = WeakSet.prototype;
const { then } = Promise.prototype;
/** With more rules in a script's hands than this, it is quicker to read the whole page. */
const MOST_LENT = 300;

/** @param {StyleSheet | null | undefined} sheet */
const tell = (sheet) => sendNode(Topic.restyled, sheet?.ownerNode ?? document);

/** No hook sees a write to a rule's declarations, so the rules that a script has asked them of are compared. */
const isLent = new WeakSet();
/** @typedef {{ rule: CSSRule, text: string, next: Lent | null }} Lent */
let lent = /** @type {Lent | null} */ (null);
let lentCount = 0;

/** @param {CSSRule} rule */
const lend = (rule) => {
  if (lentCount > MOST_LENT || apply(has, isLent, [rule])) return;
  apply(add, isLent, [rule]);
  lent = ++lentCount > MOST_LENT ? null : { rule, text: rule.cssText, next: lent };
};

const tellLent = () => {
  for (let entry = lent; entry; entry = entry.next) {
    const text = entry.rule.cssText;
    if (text !== entry.text) tell(entry.rule.parentStyleSheet);
    entry.text = text;
  }
  if (lentCount <= MOST_LENT) send(Topic.stylesTold, {});
};

export function hookStyles() {
  for (const name of ["insertRule", "deleteRule", "addRule", "removeRule", "replaceSync"]) observe(CSSStyleSheet.prototype, name, tell);
  observe(CSSStyleSheet.prototype, "replace", (sheet, _, done) => apply(then, done, [() => tell(sheet), () => {}]));
  for (const { prototype } of [CSSGroupingRule, CSSStyleRule, CSSKeyframesRule]) {
    for (const name of ["insertRule", "appendRule", "deleteRule", "selectorText"]) observe(prototype, name, (rule) => tell(rule.parentStyleSheet));
  }
  for (const { prototype } of [CSSStyleRule, CSSNestedDeclarations, CSSKeyframeRule]) {
    for (const name of ["style", "styleMap"]) observeReads(prototype, name, lend);
    observe(prototype, "style", (rule) => tell(rule.parentStyleSheet));
  }
  for (const name of ["mediaText", "appendMedium", "deleteMedium"]) observe(MediaList.prototype, name, () => tell(null));
  observe(CSS, "registerProperty", () => tell(null));
  receive(Topic.refresh, tellLent);
}
