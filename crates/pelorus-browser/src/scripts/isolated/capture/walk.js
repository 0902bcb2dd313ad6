// Walks the rendered tree of a document, and reports it as a flat list.
import { Flag } from "../../generated/flags.js";
import { idOf, knownId } from "../dom/ids.js";
import { firstChildOf, localNameOf, nextSiblingOf, nodeTypeOf } from "../dom/natives.js";
import { watchRoot } from "../settle/changes.js";
import { readClasses, readElement } from "./attributes.js";
import { TOP, hiddenFlag, isInline, isSameInheritance, overflowOf, readBox } from "./boxes.js";
import { boxlessControlsOf, hasDistantForm, hasManyInputs, probeOfControl } from "./controls.js";
import { Counters } from "./counters.js";
import { Describer } from "./details.js";
import { hasLineAcross, holdsFigure, seamFlag } from "./figures.js";
import { ariaDefaults } from "./hook-facts.js";
import { notePossibleHost, shadowRootOf } from "./hosts.js";
import { HIDDEN, extraOf, textRow } from "./item.js";
import { floats } from "./layers.js";
import { Memory } from "./memory.js";
import { WalkError, WalkFilter } from "./selection.js";
import { Styles } from "./styles.js";

/** @import { Inherited } from "./boxes.js" */
/** @import { Trace } from "./memory.js" */

/**
 * An element whose content is being walked, as far as the memory needs it.
 * @typedef {object} Place
 * @property {Trace} trace
 * @property {number} start The position of its first row.
 * @property {Trace | null} earlier Its trace in the last walk, if its children may be as they were then.
 * @property {number} earlierStart
 */

/** Elements whose content is never page text. */
const SILENT_TAGS = new Set("head script style template noscript title desc metadata defs symbol datalist".split(" "));
/** Elements whose children are only a fallback, or a first value. */
const CHILDLESS_TAGS = new Set("iframe frame textarea input img video audio progress meter".split(" "));
/** Elements that every walk has to meet, to list them or to measure where they are. */
const VOLATILE_TAGS = new Set(["iframe", "frame", "canvas"]);
/** @type {Element[]} */
const NO_ELEMENTS = [];

/** The box inside the borders, in the viewport. @param {Element} element */
const boundsOf = (element) => {
  const [{ x, y, width, height }, { clientLeft, clientTop }] = [element.getBoundingClientRect(), element];
  return { x: Math.round(x + clientLeft), y: Math.round(y + clientTop), width: Math.round(width - 2 * clientLeft), height: Math.round(height - 2 * clientTop) };
};

/** @param {Element} element */
const stateOfCustom = (element) => `${element.matches(":disabled")} ${ariaDefaults.get(element)}`;

/** @param {number} code */
const isDigit = (code) => code >= 48 && code <= 57;

export class Walk {
  /** Elements, and the rows of texts. @type {(Item | unknown[])[]} */
  items = [];
  /** Runs of the last walk's rows that stay: where in `items` each goes, its first row, and its length. @type {number[][]} */
  kept = [];
  keptRows = 0;
  /** @type {Memory | null} */
  memory = null;
  /** Null where nothing is to be remembered. @type {Place | null} */
  place = null;
  /** The elements that this walk has read. @type {Map<Element, Item>} */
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
  hasManyInputs = hasManyInputs();

  /** @param {WalkRequest} request */
  constructor(request) {
    if (this.elementCount > request.mostElements && request.scope === null) throw new WalkError("tooLarge");
    this.request = request;
    this.filter = new WalkFilter(request);
    this.describer = request.details ? new Describer() : null;
  }

  /** Walks the document. With `mayRemember`, only as much of it as may have changed. @param {boolean} mayRemember */
  run(mayRemember) {
    const root = document.documentElement;
    this.enterRoot(document);
    if (!root) return;
    const memory = (this.memory = mayRemember ? Memory.recall(this.request, this, this.styles.revealing) : null);
    this.visit(root, { ...TOP, flags: this.request.scope === null ? 0 : Flag.outside });
    if (memory) memory.root = memory.traces.get(root) ?? null;
  }

  /** What this walk has read of an element, or kept of it. @param {Element} element */
  itemOf(element) {
    const trace = this.memory?.traces.get(element);
    return this.seen.get(element) ?? (trace && this.memory?.isCurrent(trace) ? trace.item : undefined);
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
    const { filter, request, memory, place } = this;
    const isTraced = memory !== null && !standIn && (place !== null || (!parent && !above.whole));
    let earlier = (isTraced && (!place || place.earlier) && !memory.trees.has(element) && memory.traces.get(element)) || null;
    if (earlier && (place ? earlier.parent !== place.earlier : earlier !== memory?.root)) earlier = null;
    if (earlier && place && !memory?.paths.has(element) && this.keep(earlier, place)) return;

    const tag = localNameOf.call(element);
    if (tag === "title" && parent && element instanceof SVGElement)
      extraOf(parent).title ??= element.textContent?.toWellFormed();
    if (tag === "set" || tag === "animate") this.watchAnimated(element);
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
    if (!inner.struck && this.styles.mayDraw(element, tag) && holdsFigure(element)) {
      inner.struck = hasLineAcross(element);
      memory?.volatile.elements.add(element);
    }
    const earlierId = knownId(element);
    /** @type {Item} */
    const item = { depth: above.depth, id: earlierId ?? idOf(element), tag, flags, attributes: [], extra: null };
    const start = this.items.length + this.keptRows;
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
    this.place = null;
    if (isTraced) {
      const offset = start - (place?.start ?? 0);
      const trace = { parent: place?.trace ?? null, item, inner, offset, length: 0, texts: 0, followsDigits: this.digits !== null, digits: null };
      memory.traces.set(element, trace);
      const earlierStart = earlier && place ? place.earlierStart + earlier.offset : 0;
      // Which option is chosen depends on all the others.
      if (earlier && (tag === "select" || !isSameInheritance(earlier.inner, inner))) earlier = null;
      this.place = { trace, start, earlier, earlierStart };
      this.watch(element, trace, memory);
    }
    const own = this.place;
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
    if (own) {
      own.trace.length = this.items.length + this.keptRows - start;
      own.trace.texts = this.texts - textsBefore;
      own.trace.digits = this.digits;
    }
    this.place = place;
  }

  /**
   * Lets an element's rows stay as they were, unless its first digits may now be part of another number.
   * @param {Trace} trace
   * @param {Place} place
   */
  keep(trace, place) {
    const isBlock = (trace.item.flags & Flag.block) !== 0;
    if (!isBlock && (this.digits || trace.followsDigits)) return false;
    const [from, last] = [place.earlierStart + trace.offset, this.kept.at(-1)];
    if (last?.[0] === this.items.length && last[1] + last[2] === from) last[2] += trace.length;
    else this.kept.push([this.items.length, from, trace.length]);
    trace.parent = place.trace;
    trace.offset = this.items.length + this.keptRows - place.start;
    this.keptRows += trace.length;
    this.texts += trace.texts;
    this.atBreak = isBlock;
    this.digits = trace.digits;
    return true;
  }

  /**
   * Sees to it that the next walk learns of changes to the element that no mutation tells of.
   * @param {Element} element
   * @param {Trace} trace
   * @param {Memory} memory
   */
  watch(element, trace, { volatile, probes }) {
    const { item, inner } = trace;
    const { tag, extra } = item;
    if (tag === "object" || tag === "embed") volatile.trees.add(element);
    const refersElsewhere = extra !== null && (extra.labelledBy || extra.owns || extra.overMask !== undefined || hasDistantForm(element, item));
    if (refersElsewhere || item.flags & Flag.editable || VOLATILE_TAGS.has(tag) || (tag === "img" && element.hasAttribute("usemap"))) {
      volatile.elements.add(element);
      return;
    }
    if (inner.overflows) probes.push({ element, trace, ask: overflowOf, answer: overflowOf(element) });
    if (inner.isOutOfFlow) probes.push({ element, trace, ask: floats, answer: (item.flags & Flag.floats) !== 0 });
    const ask = extra?.kind ? probeOfControl(element, extra.kind) : tag.includes("-") ? stateOfCustom : null;
    if (ask) probes.push({ element, trace, ask, answer: ask(element) });
  }

  /** SVG's own animations change attributes with no mutation. @param {Element} animation */
  watchAnimated(animation) {
    const target = animation instanceof SVGAnimationElement && animation.targetElement;
    if (!target) return;
    this.memory?.volatile.trees.add(target).add(animation);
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
    if (shadow) {
      this.enterRoot(shadow);
      // Its tree has style sheets and slots of its own, which are not followed.
      this.memory?.volatile.trees.add(element);
      this.place = null;
    }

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
    let seam = 0;
    if (this.digits && isDigit(data.charCodeAt(0))) {
      seam = seamFlag(this.digits, node);
      this.memory?.volatile.elements.add(node);
    }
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
