// The DOM's own accessors. A form's fields shadow its properties by their names, so a walk goes to the prototypes.

/** @type {<T extends object, K extends keyof T>(prototype: T, name: K) => (this: T) => T[K]} */
const getterOf = (prototype, name) => /** @type {any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);

export const firstChildOf = getterOf(Node.prototype, "firstChild");
export const nextSiblingOf = getterOf(Node.prototype, "nextSibling");
export const parentNodeOf = getterOf(Node.prototype, "parentNode");
export const nodeTypeOf = getterOf(Node.prototype, "nodeType");
export const localNameOf = getterOf(Element.prototype, "localName");
export const checkVisibility = Element.prototype.checkVisibility;
export const getAttribute = Element.prototype.getAttribute;
export const getAttributeNames = Element.prototype.getAttributeNames;
