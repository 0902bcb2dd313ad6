// Finds the elements whose styles may have changed between two walks with no mutation of them or their ancestors.
import { getAttribute } from "../dom/natives.js";
import { isReadProperty, reachOf } from "./reach.js";

/** @import { Marks } from "../dom/stale.js" */
/** @import { Reach } from "./reach.js" */

/** Each selector costs a search of the document. With more than these, a whole walk is as quick. */
const MOST_SELECTORS = 120;
/** States that are no attribute, and that the browser's own sheet or the walk itself asks for. */
const BUILT_IN = ["[popover]:popover-open", "dialog:modal", "select:open", ":invalid:not(form, fieldset)", ":user-invalid"];

/** The sheets of the document and all that they import, or null if one is not understood. */
export function readSheets() {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  for (const sheet of sheets) {
    const { isOpaque, imports } = reachOf(sheet);
    if (isOpaque || imports.some((rule) => !rule.styleSheet)) return null;
    sheets.push(...imports.flatMap((rule) => rule.styleSheet ?? []));
  }
  return sheets;
}

/** Which of the sheets' rules are in force. While this stays the same, so does that. @param {CSSStyleSheet[]} sheets */
export function conditionsOf(sheets) {
  const queries = new Set(sheets.flatMap((sheet) => [sheet.media.mediaText, ...reachOf(sheet).media]));
  queries.delete("");
  return [...sheets, ...sheets.map((sheet) => sheet.disabled), ...[...queries].map((query) => matchMedia(query).matches)];
}

export class Restyling {
  /** The values of `class` that the document has had, and the names in them. @type {Set<string>} */
  classLists = new Set();
  /** @type {Set<string>} */
  classes = new Set();
  /** Remote selectors that can't match yet, for lack of a class. @type {Reach["remote"]} */
  dormant;
  /** What each of the others matched last. @type {Map<string, Element[]>} */
  matches = new Map(BUILT_IN.map((selector) => [selector, []]));
  /** How far each animation was that changes what is read, and of which element. @type {Map<Animation, { target: Element, time: unknown }>} */
  animations = new Map();

  /** @param {CSSStyleSheet[]} sheets */
  constructor(sheets) {
    this.dormant = sheets.flatMap((sheet) => reachOf(sheet).remote);
    this.sized = sheets.flatMap((sheet) => reachOf(sheet).sized).join();
  }

  /** Marks what may have been restyled since the last call. Returns false if that can't be known. @param {Marks} marks */
  mark({ trees }) {
    if (this.dormant.length > 0) this.wake(trees);
    if (this.matches.size > MOST_SELECTORS) return false;
    try {
      for (const [selector, before] of this.matches) {
        const now = document.querySelectorAll(selector);
        if (now.length === before.length && before.every((element, index) => element === now[index])) continue;
        for (const element of new Set(before).symmetricDifference(new Set(now))) trees.add(element);
        this.matches.set(selector, [...now]);
      }
      for (const element of this.sized ? document.querySelectorAll(this.sized) : []) trees.add(element);
    } catch {
      // A sheet may hold selectors that a script can't ask for, such as those with a namespace.
      return false;
    }
    this.markAnimated(trees);
    return true;
  }

  /** Starts to follow the selectors whose classes have all come with these trees. @param {Set<Element>} trees */
  wake(trees) {
    const count = this.classes.size;
    const note = (/** @type {Element} */ element) => {
      const list = getAttribute.call(element, "class") ?? "";
      if (this.classLists.has(list)) return;
      this.classLists.add(list);
      for (const name of list.toLowerCase().split(/[ \t\n\f\r]+/)) this.classes.add(name);
    };
    for (const tree of trees) {
      note(tree);
      Element.prototype.querySelectorAll.call(tree, "[class]").forEach(note);
    }
    if (this.classes.size === count) return;
    this.dormant = this.dormant.filter(({ selector, classes }) => {
      const canMatch = classes.every((name) => this.classes.has(name));
      if (canMatch && !this.matches.has(selector)) this.matches.set(selector, []);
      return !canMatch;
    });
  }

  /** @param {Set<Element>} trees */
  markAnimated(trees) {
    const before = this.animations;
    this.animations = new Map();
    for (const animation of document.getAnimations()) {
      const { effect, currentTime: time } = animation;
      if (!(effect instanceof KeyframeEffect && effect.target)) continue;
      if (!effect.getKeyframes().some((frame) => Object.keys(frame).some(isReadProperty))) continue;
      this.animations.set(animation, { target: effect.target, time });
      const was = before.get(animation);
      if (was?.target === effect.target && was.time === time) before.delete(animation);
      else trees.add(effect.target);
    }
    for (const { target } of before.values()) trees.add(target);
  }
}
