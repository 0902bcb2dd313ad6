// Runs a walk, and adds what can be known only once it is over.
import { Flag } from "../../generated/flags.js";
import { elementOf, idOf } from "../dom/ids.js";
import { focusedElement } from "../dom/tree.js";
import { flushChanges, markRead } from "../settle/changes.js";
import { TOP } from "./boxes.js";
import { askForSheets } from "./foreign-sheets.js";
import { refreshHookFacts } from "./hook-facts.js";
import { possibleHosts } from "./hosts.js";
import { HIDDEN, extraOf, toRow } from "./item.js";
import { readOverlay } from "./layers.js";
import { WalkError } from "./selection.js";
import { Walk } from "./walk.js";

/** @type {Calls["readDocument"]} */
export const readDocument = (request) => {
  const needsSheets = request.asksForSheets ? askForSheets() : [];
  if (needsSheets.length > 0) return JSON.stringify({ needsSheets });
  try {
    const isHooked = refreshHookFacts();
    flushChanges();
    const walk = new Walk(request);
    walk.run(isHooked && request.since !== null);
    const facts = gatherFacts(walk);
    markRead();
    const [version, { kept }] = [walk.memory?.keep() ?? null, walk];
    return JSON.stringify({ read: { possibleHosts: possibleHosts.length, version, kept, facts } });
  } catch (error) {
    if (error instanceof WalkError) return JSON.stringify({ refused: error.refusal });
    throw error;
  }
};

/** @param {Walk} walk */
function gatherFacts(walk) {
  const { seen, filter } = walk;
  const rootItem = seen.get(document.documentElement);
  if (rootItem && (document.scrollingElement?.scrollHeight ?? 0) > innerHeight + 1) rootItem.flags |= Flag.scrolls;
  const frames = [...walk.frames];
  const matched = [...filter.scope].some((element) => seen.has(element));
  markFocus(walk);
  linkLabels(walk);
  addReferred(walk);
  const items = walk.items.map((item) => (Array.isArray(item) ? item : toRow(item)));
  const modal = topModal(walk);
  const title = document.title.toWellFormed();
  return { url: document.URL, title, items, modal: modal && idOf(modal), overlay: modal ? null : readOverlay(), frames, matched };
}

/** @param {Walk} walk */
function markFocus({ seen }) {
  const focused = window === top || document.hasFocus() ? focusedElement() : null;
  const item = focused && (focused !== document.body || document.body.isContentEditable) && seen.get(focused);
  if (item && item.tag !== "iframe") item.flags |= Flag.focused;
}

/**
 * Goes from each label to its control. The other way, the browser searches the document for each control.
 * @param {Walk} walk
 */
function linkLabels({ roots, seen, refer }) {
  for (const label of roots.flatMap((root) => [...root.querySelectorAll("label")])) {
    const control = label.control && seen.get(label.control);
    if (!control || control.flags & HIDDEN) continue;
    (extraOf(control).labels ??= []).push(refer(label));
    const item = seen.get(label);
    if (item) extraOf(item).labelling = true;
  }
}

/**
 * Adds, with their hidden content, the elements that names or refs need and that the walk did not report whole.
 * @param {Walk} walk
 */
function addReferred(walk) {
  const { referred } = walk;
  for (const element of walk.request.requested.map(elementOf)) if (element?.isConnected) referred.add(element);
  for (const element of referred) {
    const item = walk.itemOf(element);
    const hidesMore = () =>
      element.closest("[aria-hidden=true]") && [...element.querySelectorAll("*")].some((part) => !walk.itemOf(part));
    if (!item || item.flags & (HIDDEN | Flag.outside) || (item.tag !== "label" && hidesMore())) {
      walk.visit(element, { ...TOP, whole: true });
    }
  }
}

/**
 * Of several modal dialogs, the one on top has the backdrop that a pointer would hit.
 * @param {Walk} walk
 */
function topModal({ roots }) {
  const modals = roots.flatMap((root) => [...root.querySelectorAll("dialog:modal")]);
  /** @param {Element} modal */
  const isHit = (modal) => /** @type {Document | ShadowRoot} */ (modal.getRootNode()).elementFromPoint(0, 0) === modal;
  return (modals.length > 1 ? modals.find(isHit) : null) ?? modals.at(-1) ?? null;
}
