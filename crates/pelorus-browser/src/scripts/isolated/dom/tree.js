// The tree as it is drawn: through shadow roots, closed ones included, and through slots.
import { parentNodeOf } from "./natives.js";

/** @type {WeakMap<Element, ShadowRoot>} */
const shadows = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const roots = new Set();

/** Returns whether the root is new. @param {ShadowRoot} root */
export function rememberRoot(root) {
  if (shadows.has(root.host)) return false;
  shadows.set(root.host, root);
  roots.add(new WeakRef(root));
  return true;
}

/** @param {Element} host */
export const shadowOf = (host) => shadows.get(host) ?? host.shadowRoot;

/** The document and its known shadow roots. @returns {(Document | ShadowRoot)[]} */
export function allRoots() {
  for (const root of roots) if (!root.deref()) roots.delete(root);
  return [document, ...[...roots].flatMap((root) => root.deref() ?? [])];
}

/** A form's fields shadow its `matches` by their names. @type {(element: Element, selector: string) => boolean} */
export const matches = (element, selector) => Element.prototype.matches.call(element, selector);

/** @type {(node: Node) => Element | null} */
export const parentOf = (node) => {
  const parent = parentNodeOf.call(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
};

/** The element and its ancestors, innermost first. @param {Element | null} element */
export function ancestry(element) {
  const path = [];
  for (let at = element; at; at = parentOf(at)) path.push(at);
  return path;
}

export function focusedElement() {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

/** The innermost element at a point. @type {(x: number, y: number) => Element | null} */
export const elementAt = (x, y) => {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit)); ) {
    const [host, scope] = [hit, root];
    const top = root.elementFromPoint(x, y);
    // Text that is slotted straight in reports its host, and not the element drawn around it.
    hit = top === host ? (root.elementsFromPoint(x, y).find((inner) => inner.getRootNode() === scope) ?? host) : top;
    if (hit === host || !hit) return host;
  }
  return hit;
};
