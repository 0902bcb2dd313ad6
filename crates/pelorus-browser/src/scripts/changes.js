// Watches the DOM: whether it changed at all, what changed by itself, and what showed for a moment.
{
  const [MOST_GLIMPSES, LONGEST_GLIMPSE, MOST_TRACKED, SMALL_SUBTREE] = [40, 400, 1000, 50];
  const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
  /** What can change the page's look or a field's value with no mutation. */
  const SIGNS = ["input", "change", "focusin", "pointerover", "toggle", "load", "transitionend", "animationend", "scroll", "resize"];

  let changed = true;
  /** Nodes whose own text or state changed, and subtrees that came or went. */
  const newAccount = () => ({ nodes: /** @type {Set<Node>} */ (new Set()), trees: /** @type {Set<Element>} */ (new Set()) });
  let [own, background, sinceRead] = [newAccount(), newAccount(), newAccount()];
  /** @type {Set<Node>} */
  const unseen = new Set();
  /** @type {{node: Node, text: string}[]} */
  let glimpses = [];
  /** When each element was last restyled, and when anything last scrolled. @type {WeakMap<object, number>} */
  const stirred = new WeakMap();

  /** @param {Node} node */
  const holder = (node) => (node instanceof Element ? node : pelorus.parentOf(node));

  /** @param {Node} node */
  const shownText = (node) => {
    const element = node.isConnected ? holder(node) : null;
    if (!element?.checkVisibility({ visibilityProperty: true }) || (node.textContent?.length ?? 0) > 4 * LONGEST_GLIMPSE) return "";
    return ((node instanceof HTMLElement ? node.innerText : node.textContent) ?? "").replace(/\s+/g, " ").trim();
  };

  /** Looks once a frame, since that is all that a person could have seen. */
  const glance = () => {
    for (const node of unseen) {
      const text = shownText(node);
      if (text && text.length <= LONGEST_GLIMPSE) glimpses.push({ node, text });
    }
    unseen.clear();
    glimpses = glimpses.slice(-MOST_GLIMPSES);
  };

  /** @param {Node} node */
  const glanceSoon = (node) => {
    if (unseen.size === 0) requestAnimationFrame(glance);
    if (unseen.size < MOST_GLIMPSES && (node instanceof Element || node instanceof Text)) unseen.add(node);
  };

  /** A background render that replaces what the step changed carries the step's result. @param {MutationRecord} record */
  const replacesOwn = ({ removedNodes }) =>
    own.nodes.size > 0 && [...removedNodes].some((gone) => gone instanceof Element && own.nodes.values().some((node) => Node.prototype.contains.call(gone, node)));

  /** @type {(account: typeof own, record: MutationRecord) => void} */
  const enter = ({ nodes, trees }, { target, addedNodes, removedNodes }) => {
    // What comes and goes between two snapshots is in neither.
    for (const node of removedNodes) if (node instanceof Element && trees.delete(node) && !pelorus.knownId(node)) nodes.delete(node);
    if (nodes.size + trees.size > MOST_TRACKED) return;
    nodes.add(holder(target) ?? target);
    for (const node of addedNodes) if (node instanceof Element) trees.add(node);
    for (const node of removedNodes) if (node instanceof Element && pelorus.knownId(node)) trees.add(node);
  };

  /** @param {MutationRecord[]} records */
  const note = (records) => {
    if (records.length === 0) return;
    changed = true;
    pelorus.activity++;
    const [now, inBackground] = [performance.now(), pelorus.work.inBackground()];
    for (const record of records.slice(0, 10 * MOST_TRACKED)) {
      const { target, type, addedNodes } = record;
      const isOwn = !inBackground || replacesOwn(record);
      enter(sinceRead, record);
      enter(isOwn ? own : background, record);
      if (isOwn) (type === "childList" ? addedNodes : [target]).forEach(glanceSoon);
      if (type !== "attributes" || !(target instanceof Element)) continue;
      stirred.set(target, now);
      // A class can show or hide all that is inside.
      if (!isOwn && !target.getElementsByTagName("*")[SMALL_SUBTREE]) background.trees.add(target);
    }
  };

  const observer = new MutationObserver(note);
  pelorus.observe = (root) => observer.observe(root, EVERYTHING);
  pelorus.flushChanges = () => note(observer.takeRecords());

  const onSign = (/** @type {Event} */ event) => {
    changed = true;
    if (event.type === "scroll") stirred.set(window, performance.now());
  };

  const watch = () => {
    pelorus.observe(document);
    for (const type of SIGNS) (type === "load" ? document : window).addEventListener(type, onSign, true);
  };
  // Not before, since the parser would make a record of every node.
  document.addEventListener("DOMContentLoaded", watch);

  pelorus.markRead = () => {
    pelorus.flushChanges();
    watch();
    [changed, sinceRead] = [false, newAccount()];
  };
  pelorus.hasChanged = () => (pelorus.flushChanges(), changed);

  /** The numbers of the snapshot nodes that an account's changes can show up in. @param {typeof own} account */
  const affected = ({ nodes, trees }) => {
    const elements = [...trees].flatMap((tree) => [tree, ...tree.querySelectorAll("*")]);
    for (const node of nodes) {
      // Text belongs to the block around it, and names the link or button that it is in.
      for (const element of node instanceof Element ? pelorus.lineage(node) : []) {
        elements.push(element);
        if (!/^(inline|contents)/.test(getComputedStyle(element).display)) break;
      }
    }
    return new Set(elements.map((element) => (element.isConnected ? pelorus.idOf(element) : pelorus.knownId(element))));
  };

  pelorus.backgroundIds = () => {
    pelorus.flushChanges();
    if (background.nodes.size === 0) return [];
    const ours = affected(own);
    const focused = pelorus.focused();
    if (focused && focused !== document.body) ours.add(pelorus.idOf(focused));
    return [...affected(background).difference(ours)].filter((id) => id !== undefined);
  };

  pelorus.forgetGlimpses = () => void (glimpses = []);

  pelorus.changes = {
    begin() {
      pelorus.flushChanges();
      // The diff starts from the last snapshot, so what has changed since then is background too.
      [own, background, sinceRead, glimpses] = [newAccount(), sinceRead, newAccount(), []];
    },

    stirredAt: (element) => Math.max(...[window, ...pelorus.lineage(element)].map((part) => stirred.get(part) ?? -Infinity)),
    isBackground: (element) => !own.nodes.has(element) && (background.nodes.has(element) || background.trees.has(element)),

    takeVanished: () => [...new Set(glimpses.splice(0).filter(({ node, text }) => !shownText(node).includes(text)).map(({ text }) => text))],
  };
}
