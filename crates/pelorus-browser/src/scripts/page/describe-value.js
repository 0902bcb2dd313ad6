// Called on the result of the user's script, which the browser then turns into JSON. An element would become `{}`.
// This is one expression, and no module. A text is left out whole if it is long, since a cut could halve a secret.
(/** @this {any} */ function () {
  /** @param {Node} node */
  const describeNode = (node) => {
    const text = (node.textContent ?? "").replace(/\s+/g, " ").trim();
    const content = text.length <= 80 ? text : "…";
    if (!(node instanceof Element)) return `${node.nodeName} ${content}`;
    const names = ["id", "class", "name", "type", "role"].filter((name) => node.hasAttribute(name));
    const attributes = names.map((name) => ` ${name}="${node.getAttribute(name)}"`).join("");
    return `<${node.localName}${attributes}>${content}</${node.localName}>`;
  };
  /** @type {(value: any, depth: number) => unknown} */
  const describe = (value, depth) => {
    if (typeof value === "bigint") return `${value}`;
    if (typeof value !== "object" || value === null || depth > 4) return value;
    if (value instanceof Node) return describeNode(value);
    if (value instanceof Error) return `${value}`;
    if (value instanceof Date || value instanceof DOMRectReadOnly || value instanceof URL) return value.toJSON();
    if (Array.isArray(value) || value instanceof NodeList || value instanceof HTMLCollection || value instanceof Set || value instanceof Map) {
      return [...value].map((item) => describe(item, depth + 1));
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, describe(part, depth + 1)]));
  };
  try {
    return describe(this, 0);
  } catch {
    // The page has replaced a built-in.
    return this;
  }
});
