// Runs a walk, and adds what can be known only once it is over.
/* global Flag, HIDDEN, Refusal, TOP, Walk, askPage, extraOf, shorten, suspects */

/**
 * Returns the outcome as JSON text, which crosses the protocol several times as fast as objects do.
 * @param {WalkRequest} request
 */
function reportDocument(request) {
  try {
    askPage();
    const facts = gatherFacts(new Walk(request));
    pelorus.markRead();
    return JSON.stringify({ read: { suspects: suspects.length, facts } });
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** @param {Walk} walk */
function gatherFacts(walk) {
  const { seen, chosen } = walk;
  const root = document.documentElement;
  walk.enterRoot(document);
  if (root) walk.visit(root, { ...TOP, flags: walk.request.scope === null ? 0 : Flag.outside });
  const rootItem = seen.get(root);
  if (rootItem && (document.scrollingElement?.scrollHeight ?? 0) > innerHeight + 1) rootItem[3] |= Flag.scrolls;
  const frames = [...walk.frames];
  const matched = [...chosen.scope].some((element) => seen.has(element));
  markFocus(walk);
  linkLabels(walk);
  addReferred(walk);
  for (const item of seen.values()) shorten(item);
  const modal = topModal(walk);
  const title = document.title.toWellFormed();
  return { url: document.URL, title, items: walk.items, modal: modal && pelorus.idOf(modal), frames, matched };
}

/** @param {Walk} walk */
function markFocus({ seen }) {
  const focused = window === top || document.hasFocus() ? pelorus.focused() : null;
  const item = focused && (focused !== document.body || document.body.isContentEditable) && seen.get(focused);
  if (item && item[2] !== "iframe") item[3] |= Flag.focused;
}

/**
 * Goes from each label to its control. The other way, the browser searches the document for each control.
 * @param {Walk} walk
 */
function linkLabels({ roots, seen, refer }) {
  for (const label of roots.flatMap((root) => [...root.querySelectorAll("label")])) {
    const control = label.control && seen.get(label.control);
    if (!control || control[3] & HIDDEN) continue;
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
  const { seen, referred } = walk;
  for (const element of walk.request.requested.map(pelorus.elementOf)) if (element?.isConnected) referred.add(element);
  for (const element of referred) {
    const item = seen.get(element);
    const hidesMore = () =>
      element.closest("[aria-hidden=true]") && [...element.querySelectorAll("*")].some((part) => !seen.has(part));
    if (!item || item[3] & (HIDDEN | Flag.outside) || (item[2] !== "label" && hidesMore())) {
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

Object.assign(pelorus, { walk: reportDocument });
