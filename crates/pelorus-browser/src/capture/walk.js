// Walks the rendered tree of a document, and reports it as a flat list.
/* global CONTROL_TAGS, Chosen, Counters, Describer, Flag, Refusal, Styles, askPage, attributeOf, checkVisibility,
   countSuspects, extraOf, firstChildOf, getAttribute, hiddenControlOf, localNameOf, nextSiblingOf, nodeTypeOf,
   readElement, suspect */

/** Elements whose content is never page text. */
const SILENT_TAGS = new Set("head script style template noscript title desc metadata defs symbol datalist".split(" "));
/** Elements whose children are only a fallback, or a first value. */
const CHILDLESS_TAGS = new Set("iframe frame textarea input img video audio progress meter".split(" "));
/** The standard elements that can have a shadow root. */
const HOST_TAGS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
const INLINE_DISPLAYS = new Set(["inline", "contents", "ruby", "math", "block math"]);
/** Up to this many elements, it is cheap to ask the browser about each one that could hide a shadow root. */
const SMALL_DOCUMENT = 150;

/**
 * What an element hands down to its children.
 * @typedef {object} Inherited
 * @property {number} depth
 * @property {number} flags Those of `unrendered`, `clipped` and `outside` that apply.
 * @property {string} cursor
 * @property {boolean} whole Whether hidden content is wanted too.
 * @property {boolean} escapable Whether an absolutely placed element escapes the box that clips.
 * @property {boolean} boxless Whether elements count without a box, as a select's options do.
 */

/** @type {Inherited} */
const TOP = { depth: 0, flags: 0, cursor: "", whole: false, escapable: false, boxless: false };

class Walk {
  /** @type {unknown[]} */
  items = [];
  /** @type {Map<Element, Item>} */
  seen = new Map();
  /** Elements that names refer to. @type {Set<Element>} */
  referred = new Set();
  /** @type {(Document | ShadowRoot)[]} */
  roots = [];
  /** @type {{ element: number, outside: boolean }[]} */
  frames = [];
  /** Hidden inputs that are reported where their labels are. @type {Set<Element>} */
  standIns = new Set();
  styles = new Styles();
  /** @type {Counters | null} */
  counters = null;
  /** Whether a block has just begun or ended, where white space means nothing. */
  atBreak = true;

  /** @param {WalkRequest} request */
  constructor(request) {
    this.request = request;
    this.chosen = new Chosen(request);
    this.describer = request.details ? new Describer() : null;
    const count = document.getElementsByTagName("*").length;
    if (count > request.mostElements && !this.chosen.scoped) throw new Refusal('"tooLarge"');
    this.small = count <= SMALL_DOCUMENT;
  }

  /** @param {Element} element */
  refer = (element) => {
    this.referred.add(element);
    return pelorus.idOf(element);
  };

  run() {
    this.enterRoot(document);
    const top = document.documentElement;
    if (top) this.visit(top, { ...TOP, flags: this.chosen.scoped ? Flag.outside : 0 });
    const root = this.seen.get(top);
    if (root && top.scrollHeight > innerHeight + 1) root[3] |= Flag.scrolls;
    const frames = this.frames.slice();
    const matched = [...this.chosen.scope].some((element) => this.seen.has(element));
    this.markFocus();
    this.addReferred();
    const modal = this.topModal();
    const [url, title] = [document.URL, document.title.toWellFormed()];
    return { url, title, items: this.items, modal: modal && pelorus.idOf(modal), frames, matched };
  }

  /** @param {Document | ShadowRoot} root */
  enterRoot(root) {
    if (root instanceof ShadowRoot) pelorus.watchRoot(root);
    this.roots.push(root);
    this.styles.add(root);
    this.describer?.add(root);
  }

  /**
   * @param {Element} element
   * @param {Inherited} above
   * @param {boolean} standIn Whether it counts as shown, because its label is.
   */
  visit(element, above, standIn = false) {
    const tag = localNameOf.call(element);
    const { chosen } = this;
    let flags = above.flags;
    if (flags & Flag.outside) {
      if (chosen.scope.has(element)) flags &= ~Flag.outside;
      else if (above.depth > 0 && !chosen.leadsOn(element)) return;
    }
    if (SILENT_TAGS.has(tag) ? !chosen.paths.has(element) : tag === "input" && this.standIns.has(element)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const rendered = display !== "none" && (display === "contents" || above.boxless || checkVisibility.call(element));
    if (!rendered && !standIn) {
      // Only a shadow root that has no slot for it leaves an element without a style.
      if (display === "" && element.parentElement) suspect(element.parentElement);
      if (above.depth > 0 && !above.whole && !chosen.leadsOn(element)) return;
      flags |= Flag.unrendered;
    }
    if (this.seen.size > this.request.mostElements) throw new Refusal('"tooLarge"');
    if (above.depth > this.request.mostLevels) throw new Refusal('"tooDeep"');
    if (
      flags & Flag.clipped &&
      (style.position === "fixed" ||
        (above.escapable && style.position === "absolute") ||
        element.matches(":modal, :popover-open"))
    ) {
      flags &= ~Flag.clipped;
    }
    const { cursor } = style;
    /** @type {Inherited} */
    const inherited = {
      depth: above.depth + 1,
      flags,
      cursor,
      whole: above.whole,
      escapable: above.escapable,
      boxless: above.boxless || tag === "select",
    };
    const isBlock = !INLINE_DISPLAYS.has(display) || tag === "br";
    if (isBlock) flags |= Flag.block | this.readOverflow(element, tag, style, inherited);
    if (!standIn && style.visibility !== "visible") flags |= Flag.invisible;
    if (cursor !== above.cursor)
      flags |= cursor === "pointer" ? Flag.pointer : cursor === "grab" || cursor === "move" ? Flag.grab : 0;
    if (this.styles.revealing.has(element)) flags |= Flag.reveals;
    if (chosen.included.has(element)) flags |= Flag.included;
    if (chosen.excluded.has(element)) flags |= Flag.excluded;

    /** @type {Item} */
    const item = [above.depth, pelorus.idOf(element), tag, flags, [], null];
    this.items.push(item);
    this.seen.set(element, item);
    readElement(element, item, this.refer);
    if (this.describer)
      Object.assign(extraOf(item), { details: this.describer.describe(element), textTransform: style.textTransform });
    if ((tag === "iframe" || tag === "frame") && !(flags & (Flag.unrendered | Flag.invisible | Flag.clipped))) {
      this.frames.push({ element: item[1], outside: (flags & Flag.outside) !== 0 });
    }
    this.atBreak = isBlock;
    if (!CHILDLESS_TAGS.has(tag)) this.visitContent(element, item, inherited);
    this.atBreak = isBlock;
  }

  /**
   * Returns the flag for a box that scrolls, and marks the content of one that has no room for any.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Inherited} inherited
   */
  readOverflow(element, tag, style, inherited) {
    const { overflow } = style;
    if (overflow === "visible" || tag === "html" || CONTROL_TAGS.has(tag)) return 0;
    // The viewport takes over the overflow of the body, unless the root has its own.
    if (tag === "body" && getComputedStyle(document.documentElement).overflow === "visible") return 0;
    const [across, down = across] = overflow.split(" ");
    const { clientWidth, clientHeight } = element;
    if (
      element instanceof HTMLElement &&
      ((clientHeight === 0 && down !== "visible") || (clientWidth === 0 && across !== "visible"))
    ) {
      inherited.flags |= Flag.clipped;
      inherited.escapable = style.position === "static";
      return 0;
    }
    const scrollsDown = (down === "auto" || down === "scroll") && element.scrollHeight > clientHeight + 1;
    return scrollsDown || ((across === "auto" || across === "scroll") && element.scrollWidth > clientWidth + 1)
      ? Flag.scrolls
      : 0;
  }

  /**
   * @param {Element} element
   * @param {Item} item
   * @param {Inherited} inherited
   */
  visitContent(element, item, inherited) {
    const tag = item[2];
    const mayHost = HOST_TAGS.has(tag) || tag.includes("-");
    const shadow = mayHost ? pelorus.shadowOf(element) : null;
    if (shadow) this.enterRoot(shadow);
    else if (mayHost && this.looksLikeHost(element, tag)) suspect(element);
    else if (tag === "label" && !(item[3] & (Flag.unrendered | Flag.invisible)))
      this.addHiddenControl(element, inherited);
    const folded =
      tag === "details"
        ? !element.hasAttribute("open")
        : item[3] & Flag.block && getAttribute.call(element, "hidden") === "until-found";
    const withText = !(inherited.flags & Flag.outside) && (inherited.whole || !folded);
    const generates =
      withText &&
      !(inherited.flags & Flag.unrendered) &&
      this.styles.mayGenerate(tag, attributeOf(item, "id"), attributeOf(item, "class"));
    if (generates) this.addGenerated(element, "::before", inherited);
    const slotted = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    if (slotted?.length) for (const child of slotted) this.visitChild(child, item, inherited, withText);
    else
      for (let child = firstChildOf.call(shadow ?? element); child; child = nextSiblingOf.call(child))
        this.visitChild(child, item, inherited, withText);
    if (generates) this.addGenerated(element, "::after", inherited);
  }

  /**
   * @param {Node} child
   * @param {Item} parent
   * @param {Inherited} inherited
   * @param {boolean} withText
   */
  visitChild(child, parent, inherited, withText) {
    const type = nodeTypeOf.call(child);
    if (type === 1) {
      if (child instanceof SVGTitleElement) extraOf(parent).title ??= child.textContent?.toWellFormed();
      this.visit(/** @type {Element} */ (child), inherited);
    } else if (type === 3 && withText) {
      const { data } = /** @type {Text} */ (child);
      if (this.atBreak && !/[^ \n\t]/.test(data) && parent[2] !== "pre") return;
      this.items.push(
        inherited.flags & Flag.clipped
          ? [inherited.depth, 0, data.toWellFormed(), Flag.clipped]
          : [inherited.depth, 0, data.toWellFormed()],
      );
      this.atBreak = false;
    }
  }

  /**
   * @param {Element} element
   * @param {string} tag
   */
  looksLikeHost(element, tag) {
    if (this.small || tag.includes("-")) return true;
    return element.firstElementChild
      ? getAttribute.call(element.firstElementChild, "slot") !== null
      : element.clientHeight > 0 && element.textContent?.trim() === "";
  }

  /**
   * @param {Element} label
   * @param {Inherited} inherited
   */
  addHiddenControl(label, inherited) {
    const control = label instanceof HTMLLabelElement && hiddenControlOf(label);
    if (!control || this.standIns.has(control)) return;
    this.visit(control, inherited, true);
    this.standIns.add(control);
  }

  /**
   * @param {Element} element
   * @param {"::before" | "::after"} part
   * @param {Inherited} inherited
   */
  addGenerated(element, part, inherited) {
    const style = getComputedStyle(element, part);
    const { content } = style;
    if (content === "none" || content === '""' || style.display === "none" || style.visibility !== "visible") return;
    const flags =
      Flag.generated | (inherited.flags & Flag.clipped) | (INLINE_DISPLAYS.has(style.display) ? 0 : Flag.block);
    const counted = this.describer && content.includes("counter") && (this.counters ??= new Counters());
    const extra = counted ? { value: counted.content[part].get(element)?.toWellFormed() } : null;
    this.items.push([inherited.depth, 0, content.toWellFormed(), flags, [], extra]);
    this.atBreak = false;
  }

  markFocus() {
    const focused = window === top || document.hasFocus() ? pelorus.focused() : null;
    const item = focused && (focused !== document.body || document.body.isContentEditable) && this.seen.get(focused);
    if (item && item[2] !== "iframe") item[3] |= Flag.focused;
  }

  /** Links controls to their labels, and adds the elements that names need and the walk passed by. */
  addReferred() {
    for (const label of this.roots.flatMap((root) => [...root.querySelectorAll("label")])) {
      const control = label.control && this.seen.get(label.control);
      if (!control || control[3] & (Flag.unrendered | Flag.invisible)) continue;
      (extraOf(control).labels ??= []).push(this.refer(label));
      const item = this.seen.get(label);
      if (item) extraOf(item).labelling = true;
    }
    const requested = this.request.requested.flatMap((id) => pelorus.elementOf(id) ?? []);
    for (const element of requested) if (element.isConnected) this.referred.add(element);
    for (const element of this.referred) {
      const item = this.seen.get(element);
      const hidden = !item || item[3] & (Flag.unrendered | Flag.invisible | Flag.outside);
      const isPartial = () => [...element.querySelectorAll("*")].some((part) => !this.seen.has(part));
      if (hidden || (element.closest("[aria-hidden=true]") && element.localName !== "label" && isPartial()))
        this.visit(element, { ...TOP, whole: true });
    }
  }

  /** Of several modal dialogs, the one on top has the backdrop that a pointer would hit. */
  topModal() {
    const modals = this.roots.flatMap((root) => [...root.querySelectorAll("dialog:modal")]);
    /** @param {Element} modal */
    const isHit = (modal) =>
      /** @type {Document | ShadowRoot} */ (modal.getRootNode()).elementFromPoint(0, 0) === modal;
    return (modals.length > 1 ? modals.find(isHit) : null) ?? modals.at(-1) ?? null;
  }
}

/**
 * Returns the outcome as JSON text, which crosses the protocol several times as fast as objects do.
 * @param {WalkRequest} request
 */
function walk(request) {
  try {
    askPage();
    const facts = new Walk(request).run();
    pelorus.markRead();
    return `{"read":{"suspects":${countSuspects()},"facts":${JSON.stringify(facts)}}}`;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

Object.assign(pelorus, { walk });
