// Tells the isolated world what it can't see: listeners, closed shadow roots and the ARIA defaults of custom elements.
// The page may replace any built-in later, so only those captured here are used.
import { POINTER_EVENTS, Topic } from "../messages.js";
import { observe, receive, send, sendNode } from "./hooking.js";

const { apply, ownKeys } = Reflect;
const { WeakRef } = window;
/** @type {(method: any) => (self: any, ...args: any[]) => any} */
const unbind =
  (method) =>
  (self, ...args) =>
    apply(method, self, args);
const selectAll = unbind(Document.prototype.querySelectorAll);
const isPrototypeOf = unbind(Object.prototype.isPrototypeOf);
const deref = unbind(WeakRef.prototype.deref);
const slice = unbind(String.prototype.slice);
const elementPrototype = Element.prototype;

/** The index of each event in `POINTER_EVENTS`. @type {Record<string, number | undefined>} */
const indexes = Object.setPrototypeOf(Object.fromEntries(POINTER_EVENTS.map((type, index) => [type, index])), null);
/** @type {(element: Element, type: string) => void} */
const tellListener = (element, type) => sendNode(Topic.listener, element, indexes[type]);

/** Whether a listener on the document, or on the root of an application, may stand in for others. */
let delegates = false;
let routesByHash = false;
/** The property under which React keeps the handlers of an element. */
let reactProps = "";

/** @param {object} root */
const noteReact = (root) => {
  const keys = ownKeys(root);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (typeof key === "string" && slice(key, 0, 17) === "__reactContainer$")
      reactProps = `__reactProps$${slice(key, 17)}`;
  }
};

/** @typedef {{ element: WeakRef<Element>, internals: WeakRef<ElementInternals>, next: Custom | null }} Custom */
/** @type {Custom | null} */
let customs = null;
const aspects = "Label Checked Pressed Expanded Selected Disabled Required Invalid Level ValueNow ValueText";
const properties = ["role", ...aspects.split(" ").map((aspect) => `aria${aspect}`)];

/** ARIA defaults change with no sign, so they are told for every snapshot. */
const tellDefaults = () => {
  for (let custom = customs; custom; custom = custom.next) {
    while (custom.next && !deref(custom.next.element)) custom.next = custom.next.next;
    const element = deref(custom.element);
    const internals = deref(custom.internals);
    if (!element || !internals) continue;
    /** @type {Record<string, string | null>} */
    const stated = { __proto__: null };
    for (let index = 0; index < properties.length; index++) {
      const property = /** @type {string} */ (properties[index]);
      if (internals[property]) stated[property] = `${internals[property]}`;
    }
    sendNode(Topic.customElement, element);
    send(Topic.ariaDefaults, stated);
  }
};

/** React, Solid and Svelte keep handlers on the element, for one listener at the top to call. */
const tellDelegated = () => {
  const elements = selectAll(document, "body *");
  for (let index = 0, count = elements.length; index < count; index++) {
    const element = elements[index];
    if (element.$$click || element.__click) tellListener(element, "click");
    const props = reactProps && element[reactProps];
    if (!props) continue;
    if (props.onDoubleClick || props.onContextMenu || props.onMouseDown || props.onPointerDown)
      tellListener(element, "click");
    if (props.onMouseEnter || props.onMouseOver) tellListener(element, "mouseenter");
    if (props.onDrop) tellListener(element, "drop");
  }
};

export function hookElements() {
  for (const type of POINTER_EVENTS) {
    for (const { prototype } of [HTMLElement, SVGElement]) {
      observe(prototype, `on${type}`, (element, args) => args[0] && tellListener(element, type));
    }
  }
  observe(EventTarget.prototype, "addEventListener", (target, args) => {
    const type = args[0];
    routesByHash ||= type === "hashchange";
    if (typeof type !== "string" || indexes[type] === undefined || !target) return;
    if (isPrototypeOf(elementPrototype, target)) tellListener(target, type);
    if (type === "gotpointercapture") noteReact(target);
    delegates ||= reactProps !== "" || (type === "click" && target === document);
  });
  observe(elementPrototype, "attachShadow", (_, __, root) => sendNode(Topic.shadowRoot, root));
  observe(HTMLElement.prototype, "attachInternals", (element, _, internals) => {
    customs = { element: new WeakRef(element), internals: new WeakRef(internals), next: customs };
  });
  receive(Topic.refresh, () => {
    tellDefaults();
    if (delegates) tellDelegated();
    if (routesByHash || window.onhashchange) send(Topic.routesByHash, {});
  });
}
