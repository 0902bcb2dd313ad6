// Walks the rendered tree of a document, and reports it as a flat list.
import { Flag } from "../../generated/flags.js";
import { idOf, knownId } from "../dom/ids.js";
import { firstChildOf, localNameOf, nextSiblingOf, nodeTypeOf } from "../dom/natives.js";
import { watchRoot } from "../settle/changes.js";
import { readClasses, readElement } from "./attributes.js";
import { hiddenFlag, isInline, readBox } from "./boxes.js";
import { boxlessControlsOf } from "./controls.js";
import { Counters } from "./counters.js";
import { Describer } from "./details.js";
import { seamFlag } from "./figures.js";
import { notePossibleHost, shadowRootOf } from "./hosts.js";
import { HIDDEN, extraOf, textRow } from "./item.js";
import { WalkError, WalkFilter } from "./selection.js";
import { Styles } from "./styles.js";

/** @import { Inherited } from "./boxes.js" */

/** Elements whose content is never page text. */
const SILENT_TAGS = new Set("head script style template noscript title desc metadata defs symbol datalist".split(" "));
/** Elements whose children are only a fallback, or a first value. */
const CHILDLESS_TAGS = new Set("iframe frame textarea input img video audio progress meter".split(" "));
/** @type {Element[]} */
const NO_ELEMENTS = [];

/** The box inside the borders, in the viewport. @param {Element} element */
const boundsOf = (element) => {
  const [{ x, y, width, height }, { clientLeft, clientTop }] = [element.getBoundingClientRect(), element];
  return { x: Math.round(x + clientLeft), y: Math.round(y + clientTop), width: Math.round(width - 2 * clientLeft), height: Math.round(height - 2 * clientTop) };
};

/** @param {number} code */
const isDigit = (code) => code >= 48 && code <= 57;

export class Walk {
  /** Elements, and the rows of texts. @type {(Item | unknown[])[]} */
  items = [];
  /** @type {Map<Element, Item>} */
  seen = new Map();
  /** Elements that names refer to. @type {Set<Element>} */
  referred = new Set();
  /** Controls that are reported where their label or image is. @type {Set<Element>} */
  standIns = new Set();
  /** @type {(Document | ShadowRoot)[]} */
  roots = [];
  /** @type {{ element: number, outside: boolean }[]} */
  frames = [];
  styles = new Styles();
  /** @type {Counters | null} */
  counters = null;
  /** Whether a block has just begun or ended, where white space means nothing. */
  atBreak = true;
  /** The last text, if it ends in a digit and no block has begun or ended since. @type {Text | null} */
  digits = null;
  /** How many text nodes with more than white space there have been. */
  texts = 0;
  elementCount = document.getElementsByTagName("*").length;

  /** @param {WalkRequest} request */
  constructor(request) {
    if (this.elementCount > request.mostElements && request.scope === null) throw new WalkError("tooLarge");
    this.request = request;
    this.filter = new WalkFilter(request);
    this.describer = request.details ? new Describer() : null;
  }

  /** @param {Element} element */
  refer = (element) => {
    this.referred.add(element);
    return idOf(element);
  };

  /** @param {Document | ShadowRoot} root */
  enterRoot(root) {
    if (root instanceof ShadowRoot) watchRoot(root);
    this.roots.push(root);
    this.styles.add(root);
    this.describer?.add(root);
  }

  /**
   * @param {Element} element
   * @param {Inherited} above
   * @param {Item | null} parent
   * @param {boolean} standIn Whether it counts as shown, because its label or image is.
   */
  visit(element, above, parent = null, standIn = false) {
    const { filter, request } = this;
    const tag = localNameOf.call(element);
    if (tag === "title" && parent && element instanceof SVGElement)
      extraOf(parent).title ??= element.textContent?.toWellFormed();
    if (SILENT_TAGS.has(tag) ? !filter.paths.has(element) : this.standIns.size > 0 && this.standIns.has(element))
      return;
    const outside = above.flags & Flag.outside && !filter.scope.has(element) ? Flag.outside : 0;
    if (outside && parent && !filter.leadsOn(element)) return;
    const style = getComputedStyle(element);
    const hidden = standIn ? 0 : hiddenFlag(element, style, above);
    if (hidden === Flag.unrendered && parent) {
      // Only a shadow root that has no slot for it leaves an element without a style.
      if (style.display === "" && element.parentElement) notePossibleHost(element.parentElement);
      if (!above.whole && !filter.leadsOn(element)) return;
    }
    if (this.seen.size > request.mostElements) throw new WalkError("tooLarge");
    if (above.depth > request.mostLevels) throw new WalkError("tooDeep");

    const inner = { ...above };
    inner.depth++;
    inner.flags = (above.flags & ~Flag.outside) | outside | (hidden & Flag.unrendered);
    let flags = hidden | readBox(element, tag, style, inner) | filter.flagsOf(element);
    if (this.styles.revealing.has(element)) flags |= Flag.reveals;
    const earlierId = knownId(element);
    /** @type {Item} */
    const item = { depth: above.depth, id: earlierId ?? idOf(element), tag, flags, attributes: [], extra: null };
    this.items.push(item);
    this.seen.set(element, item);
    readElement(element, item, this.refer);
    if (this.describer) Object.assign(extraOf(item), this.describer.describe(element, style));
    if (tag === "canvas" || tag === "iframe") extraOf(item).bounds = boundsOf(element);
    if ((tag === "iframe" || tag === "frame") && !(flags & (HIDDEN | Flag.clipped))) {
      this.frames.push({ element: item.id, outside: outside !== 0 });
    }
    if (tag !== "a" && (flags & Flag.pointer || item.extra?.listens)) inner.pressDepth = above.depth;

    const textsBefore = this.texts;
    const isBlock = (flags & Flag.block) !== 0;
    this.passEdge(isBlock);
    for (const control of (tag === "label" || tag === "img") && !(flags & HIDDEN)
      ? boxlessControlsOf(element)
      : NO_ELEMENTS) {
      this.visit(control, inner, item, true);
      this.standIns.add(control);
    }
    if (!CHILDLESS_TAGS.has(tag)) this.visitContent(element, item, inner, earlierId === undefined);
    this.passEdge(isBlock);
    readClasses(element, item, this.texts === textsBefore, above.depth - inner.pressDepth);
  }

  /** Notes that an element begins or ends. @param {boolean} isBlock */
  passEdge(isBlock) {
    this.atBreak = isBlock;
    if (isBlock) this.digits = null;
  }

  /**
   * @param {Element} element
   * @param {Item} item
   * @param {Inherited} inner
   * @param {boolean} isNew
   */
  visitContent(element, item, inner, isNew) {
    const tag = item.tag;
    const shadow = shadowRootOf(element, tag, isNew, this.elementCount);
    if (shadow) this.enterRoot(shadow);

    const isFolded = tag === "details" ? !element.hasAttribute("open") : item.attributes.includes("until-found");
    const withText = !(inner.flags & Flag.outside) && (inner.whole || !isFolded);
    const generates = withText && !(inner.flags & Flag.unrendered) && this.styles.mayGenerate(element, tag);
    if (generates) this.addGenerated(element, "::before", inner);
    const slotted = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    if (slotted?.length) {
      for (const child of slotted) this.visitChild(child, item, inner, withText);
    } else {
      for (let child = firstChildOf.call(shadow ?? element); child; child = nextSiblingOf.call(child)) {
        this.visitChild(child, item, inner, withText);
      }
    }
    if (generates) this.addGenerated(element, "::after", inner);
  }

  /**
   * @param {Node} child
   * @param {Item} parent
   * @param {Inherited} inner
   * @param {boolean} withText
   */
  visitChild(child, parent, inner, withText) {
    const type = nodeTypeOf.call(child);
    if (type === 1) this.visit(/** @type {Element} */ (child), inner, parent);
    if (type !== 3 || !withText) return;
    const node = /** @type {Text} */ (child);
    const { data } = node;
    if (/[^ \n\t]/.test(data)) this.texts++;
    else if (this.atBreak && parent.tag !== "pre") return;
    const seam = this.digits && isDigit(data.charCodeAt(0)) ? seamFlag(this.digits, node) : 0;
    this.items.push(textRow(inner.depth, data.toWellFormed(), (inner.flags & Flag.clipped) | (inner.struck ? Flag.struck : 0) | seam));
    this.digits = isDigit(data.charCodeAt(data.length - 1)) ? node : null;
    this.atBreak = false;
  }

  /**
   * @param {Element} element
   * @param {"::before" | "::after"} part
   * @param {Inherited} inner
   */
  addGenerated(element, part, inner) {
    const style = getComputedStyle(element, part);
    const { content } = style;
    if (content === "none" || content === '""' || style.display === "none" || style.visibility !== "visible") return;
    const flags = Flag.generated | (inner.flags & Flag.clipped) | (isInline(style.display) ? 0 : Flag.block);
    const counted = this.describer && content.includes("counter") && (this.counters ??= new Counters());
    const extra = counted ? { value: counted.content[part].get(element)?.toWellFormed() } : null;
    this.items.push(textRow(inner.depth, content.toWellFormed(), flags, extra));
    this.digits = null;
    this.atBreak = false;
  }
}
