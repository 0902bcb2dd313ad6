// Watches the DOM: whether it changed at all, what changed by itself, and what showed for a moment.
import { idOf, knownId } from "../dom/ids.js";
import { markMutations, markTree } from "../dom/stale.js";
import { ancestry, focusedElement, parentOf, rememberRoot } from "../dom/tree.js";
import { account } from "./account.js";

const [MOST_GLIMPSES, LONGEST_GLIMPSE, MOST_TRACKED, SMALL_SUBTREE] = [40, 400, 1000, 50];
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
/** What can change the page's look or a field's value with no mutation. */
const SIGNS = ["input", "change", "focusin", "pointerover", "toggle", "load", "transitionend", "animationend", "scroll", "resize"];

let changed = true;
/** Nodes whose own text or state changed, and subtrees that came or went. */
const newChangeSet = () => ({ nodes: /** @type {Set<Node>} */ (new Set()), trees: /** @type {Set<Element>} */ (new Set()) });
let [own, background, sinceRead] = [newChangeSet(), newChangeSet(), newChangeSet()];
/** @type {Set<Node>} */
const unseen = new Set();
/** @type {{node: Node, place: Element | null, text: string}[]} */
let glimpses = [];
/** When each element was last restyled, and when anything last scrolled. @type {WeakMap<object, number>} */
const movedAt = new WeakMap();

/** @param {Node} node */
const holder = (node) => (node instanceof Element ? node : parentOf(node));

/** @param {Node} node */
const shownText = (node) => {
  const element = node.isConnected ? holder(node) : null;
  // What an editor holds on the way is no message.
  if (element instanceof HTMLElement && element.isContentEditable) return "";
  if (!element?.checkVisibility({ visibilityProperty: true }) || (node.textContent?.length ?? 0) > 4 * LONGEST_GLIMPSE) return "";
  return ((node instanceof HTMLElement ? node.innerText : node.textContent) ?? "").replace(/[^\S\n]+/g, " ").trim();
};

/** Looks once a frame, since that is all that a person could have seen. */
const glance = () => {
  for (const node of unseen) {
    const text = shownText(node);
    if (text && text.length <= LONGEST_GLIMPSE) glimpses.push({ node, place: holder(node), text });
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

/** @type {(changes: typeof own, record: MutationRecord) => void} */
const enter = ({ nodes, trees }, { target, addedNodes, removedNodes }) => {
  // What comes and goes between two snapshots is in neither.
  for (const node of removedNodes) if (node instanceof Element && trees.delete(node) && !knownId(node)) nodes.delete(node);
  if (nodes.size + trees.size > MOST_TRACKED) return;
  nodes.add(holder(target) ?? target);
  for (const node of addedNodes) if (node instanceof Element) trees.add(node);
  for (const node of removedNodes) if (node instanceof Element && knownId(node)) trees.add(node);
};

/** @param {MutationRecord[]} records */
const note = (records) => {
  if (records.length === 0) return;
  changed = true;
  markMutations(records);
  account.activity++;
  const [now, inBackground] = [performance.now(), account.inBackground];
  for (const record of records.slice(0, 10 * MOST_TRACKED)) {
    const { target, type, addedNodes } = record;
    const isOwn = !inBackground || replacesOwn(record);
    enter(sinceRead, record);
    enter(isOwn ? own : background, record);
    if (isOwn) (type === "childList" ? addedNodes : [target]).forEach(glanceSoon);
    if (type !== "attributes" || !(target instanceof Element)) continue;
    movedAt.set(target, now);
    // A class can show or hide all that is inside.
    if (!isOwn && !target.getElementsByTagName("*")[SMALL_SUBTREE]) background.trees.add(target);
  }
};

const observer = new MutationObserver(note);

/** Makes a shadow root known, and watches it. @param {ShadowRoot} root */
export function watchRoot(root) {
  if (!rememberRoot(root)) return;
  observer.observe(root, EVERYTHING);
  markTree(root.host);
}

export const flushChanges = () => note(observer.takeRecords());

const onSign = (/** @type {Event} */ event) => {
  changed = true;
  if (event.type === "scroll") movedAt.set(window, performance.now());
};

const watch = () => {
  observer.observe(document, EVERYTHING);
  for (const type of SIGNS) (type === "load" ? document : window).addEventListener(type, onSign, true);
};
// Not before, since the parser would make a record of every node.
document.addEventListener("DOMContentLoaded", watch);

export const markRead = () => {
  flushChanges();
  watch();
  [changed, sinceRead] = [false, newChangeSet()];
};
/** @type {Calls["hasChanged"]} */
export const hasChanged = () => (flushChanges(), changed);

/** The numbers of the snapshot nodes that a set of changes can show up in. @param {typeof own} changes */
const affected = ({ nodes, trees }) => {
  const elements = [...trees].flatMap((tree) => [tree, ...tree.querySelectorAll("*")]);
  for (const node of nodes) {
    // Text belongs to the block around it, and names the link or button that it is in.
    for (const element of node instanceof Element ? ancestry(node) : []) {
      elements.push(element);
      if (!/^(inline|contents)/.test(getComputedStyle(element).display)) break;
    }
  }
  return new Set(elements.map((element) => (element.isConnected ? idOf(element) : knownId(element))));
};

/** @type {Calls["backgroundIds"]} */
export const backgroundIds = () => {
  flushChanges();
  if (background.nodes.size === 0) return [];
  const ours = affected(own);
  const focused = focusedElement();
  if (focused && focused !== document.body) ours.add(idOf(focused));
  return [...affected(background).difference(ours)].filter((id) => id !== undefined);
};

/** @type {Calls["forgetGlimpses"]} */
export const forgetGlimpses = () => void (glimpses = []);

export function beginChanges() {
  flushChanges();
  // The diff starts from the last snapshot, so what has changed since then is background too.
  [own, background, sinceRead, glimpses] = [newChangeSet(), sinceRead, newChangeSet(), []];
}

/** When the element last may have been moved by a script or by scrolling. @param {Element} element */
export const lastMovedAt = (element) => Math.max(...[window, ...ancestry(element)].map((part) => movedAt.get(part) ?? -Infinity));

/** Whether only the background has changed the element. @param {Element} element */
export const isBackground = (element) => !own.nodes.has(element) && (background.nodes.has(element) || background.trees.has(element));

/** The texts that the step showed, and that are gone again. */
export function takeVanished() {
  const shape = (/** @type {string} */ text) => text.replace(/\d+/g, "0");
  // Of a counter's values, the last says enough.
  const latest = glimpses.splice(0).filter(({ place, text }, at, all) => !all.slice(at + 1).some((later) => later.place === place && shape(later.text) === shape(text)));
  const vanished = latest.filter(({ node, text }) => !shownText(node).includes(text));
  return [...new Set(vanished.map(({ text }) => text))];
}
