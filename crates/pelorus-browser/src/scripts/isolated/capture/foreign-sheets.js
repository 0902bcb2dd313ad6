// A script can't read a style sheet from another origin, or change it. So a copy that Rust has fetched stands in for it.

/** Null while there is no copy. @type {WeakMap<CSSStyleSheet, CSSStyleSheet | null>} */
const copies = new WeakMap();
/** @type {CSSStyleSheet[]} */
let asked = [];

/** The rules, unless they can't be read. @param {CSSStyleSheet} sheet */
export function rulesOf(sheet) {
  if (copies.has(sheet)) return copies.get(sheet)?.cssRules ?? null;
  try {
    return sheet.cssRules;
  } catch {
    return null;
  }
}

/** The addresses of the document's sheets that can't be read. Each is told once. */
export function askForSheets() {
  asked = [];
  for (const sheet of document.styleSheets) ask(sheet);
  return asked.map((sheet) => sheet.href ?? "");
}

/** @param {CSSStyleSheet} sheet */
function ask(sheet) {
  if (copies.has(sheet)) return;
  const rules = rulesOf(sheet);
  if (!rules) {
    copies.set(sheet, null);
    asked.push(sheet);
  }
  // Imports come first, but for statements that name layers.
  for (const rule of rules ?? []) {
    if (rule instanceof CSSImportRule && rule.styleSheet) ask(rule.styleSheet);
    else if (!(rule instanceof CSSImportRule || rule instanceof CSSLayerStatementRule)) break;
  }
}

/** @type {Calls["copySheets"]} */
export const copySheets = (texts) =>
  asked.splice(0).forEach((sheet, index) => {
    const text = texts[index];
    // A copy would drop its imports.
    if (text === null || /@import/i.test(text)) return;
    const copy = new CSSStyleSheet();
    copy.replaceSync(text);
    copies.set(sheet, copy);
  });
