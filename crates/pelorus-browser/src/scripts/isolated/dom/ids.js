// The numbers by which Rust knows elements.

const MOST_IDS_WITHIN = 2000;

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** Weak, so that a long-lived page's discarded elements can be collected. @type {(WeakRef<Element> | undefined)[]} */
const elements = [undefined];

/** The element's number, which it gets now if it has none. @param {Element} element */
export function idOf(element) {
  let id = ids.get(element);
  if (id === undefined) ids.set(element, (id = elements.push(new WeakRef(element)) - 1));
  return id;
}

/** @param {Element} element */
export const knownId = (element) => ids.get(element);
/** @param {number} id */
export const elementOf = (id) => elements[id]?.deref();

/** @type {Calls["knownIdsWithin"]} */
export const knownIdsWithin = (id) =>
  [...(elementOf(id)?.querySelectorAll("*") ?? [])].flatMap((part) => ids.get(part) ?? []).slice(0, MOST_IDS_WITHIN);
