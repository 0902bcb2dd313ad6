// The facts that only the JSON form has, and the refs that are written into the page on request.
import { elementOf } from "../dom/ids.js";
import { getAttribute, getAttributeNames, localNameOf, parentNodeOf } from "../dom/natives.js";
import { isPassword } from "../dom/passwords.js";
import { selectEverywhere } from "./selection.js";

export const REF_ATTRIBUTE = "data-pelorus-ref";
/** Shorter passwords are masked only where they are a whole value; they would garble any other. */
const SHORTEST_MASKED_PART = 4;

/** Describes elements. It remembers selectors, so that a whole page takes linear time. */
export class Describer {
  /** @type {Map<Element, string>} */
  selectors = new Map();
  /** @type {Map<Element, number>} */
  places = new Map();
  /** @type {Map<Node, Map<string, number>>} */
  idCounts = new Map();
  /** The passwords that the page holds, which frameworks copy into attributes. @type {string[]} */
  secrets = [];

  /** @param {Document | ShadowRoot} root */
  add(root) {
    for (const input of root.querySelectorAll("input")) {
      if (isPassword(input)) this.secrets.push(...[input.value, input.defaultValue].filter(Boolean));
    }
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  describe(element, { textTransform }) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const { round } = Math;
    const details = {
      tag: localNameOf.call(element),
      selector: this.selector(element).toWellFormed(),
      attributes: getAttributeNames.call(element).map((name) => [name.toWellFormed(), this.mask(element, name)]),
      position: { x: round(x + scrollX), y: round(y + scrollY), width: round(width), height: round(height) },
    };
    return { details, textTransform };
  }

  /**
   * @param {Element} element
   * @param {string} name
   */
  mask(element, name) {
    let value = getAttribute.call(element, name) ?? "";
    if (name === "value" && value !== "" && isPassword(element)) return "***";
    // These say what an element is. Masked, they would give away that a password is a word such as "password".
    if (/^(?:type|id|name|class|for|autocomplete|role)$/.test(name)) return value.toWellFormed();
    for (const secret of this.secrets) {
      if (value === secret || secret.length >= SHORTEST_MASKED_PART) value = value.replaceAll(secret, "***");
    }
    return value.toWellFormed();
  }

  /**
   * @param {Element} element
   * @returns {string}
   */
  selector(element) {
    let selector = this.selectors.get(element);
    if (selector !== undefined) return selector;
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const id = getAttribute.call(element, "id");
    const parent = parentNodeOf.call(element);
    const host = root instanceof ShadowRoot ? `${this.selector(root.host)} >>> ` : "";
    const step = () => `${CSS.escape(localNameOf.call(element))}:nth-child(${this.place(element)})`;
    if (id && this.countIds(root).get(id.toLowerCase()) === 1) selector = `${host}#${CSS.escape(id)}`;
    else if (parent instanceof Element) selector = `${this.selector(parent)} > ${step()}`;
    else selector = host ? `${host}:host > ${step()}` : ":root";
    this.selectors.set(element, selector);
    return selector;
  }

  /** @param {Element} element */
  place(element) {
    if (!this.places.has(element)) {
      let place = 0;
      for (let child = element.parentNode?.firstElementChild; child; child = child.nextElementSibling)
        this.places.set(child, ++place);
    }
    return this.places.get(element);
  }

  /**
   * Counts without regard to case, as selectors match in quirks mode.
   * @param {Document | ShadowRoot} root
   */
  countIds(root) {
    let counts = this.idCounts.get(root);
    if (counts) return counts;
    counts = new Map();
    for (const element of root.querySelectorAll("[id]")) {
      const id = getAttribute.call(element, "id")?.toLowerCase() ?? "";
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    this.idCounts.set(root, counts);
    return counts;
  }
}

/** A ref that a copy of an element brought along is taken away. @type {Calls["injectRefs"]} */
export const injectRefs = (refs) => {
  const wanted = new Map(refs.map(([id, ref]) => [elementOf(id), ref]));
  for (const element of selectEverywhere(`[${REF_ATTRIBUTE}]`)) {
    if (!wanted.has(element)) element.removeAttribute(REF_ATTRIBUTE);
  }
  for (const [element, ref] of wanted) {
    if (element?.getAttribute(REF_ATTRIBUTE) !== ref) element?.setAttribute(REF_ATTRIBUTE, ref);
  }
};
