// The DOM's own accessors. A form's fields shadow its properties by their names, so a walk goes to the prototypes.
/* exported firstChildOf, nextSiblingOf, parentNodeOf, nodeTypeOf, localNameOf, checkVisibility, getAttribute,
   getAttributeNames */

/** @type {<T extends object, K extends keyof T>(prototype: T, name: K) => (this: T) => T[K]} */
const getterOf = (prototype, name) => /** @type {any} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);

const firstChildOf = getterOf(Node.prototype, "firstChild");
const nextSiblingOf = getterOf(Node.prototype, "nextSibling");
const parentNodeOf = getterOf(Node.prototype, "parentNode");
const nodeTypeOf = getterOf(Node.prototype, "nodeType");
const localNameOf = getterOf(Element.prototype, "localName");
const { checkVisibility, getAttribute, getAttributeNames } = Element.prototype;
