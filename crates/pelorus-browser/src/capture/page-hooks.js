// Runs in the page's own world, and tells the isolated one (hooks.js) what that can't see: listeners,
// closed shadow roots and the ARIA defaults of custom elements. The page may replace any built-in
// later, so only those captured here are used.
(/** @type {HookKit} */ kit) => {
  const { observe } = kit;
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

  /** @type {(node: Node, detail: string) => void} */
  const tell = (node, detail) => {
    kit.show("about", node);
    kit.tell("fact", detail);
  };

  /** Whether a listener on the document, or on the root of an application, may stand in for others. */
  let delegates = false;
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

  /** @type {Record<string, boolean>} */
  const watched = Object.create(null);
  const pressing = "click dblclick auxclick contextmenu mousedown mouseup pointerdown pointerup touchstart touchend";
  const passing = "mouseenter mouseover pointerenter pointerover dragenter dragover drop gotpointercapture";
  for (const type of `${pressing} ${passing}`.split(" ")) {
    watched[type] = true;
    for (const { prototype } of [HTMLElement, SVGElement]) {
      observe(prototype, `on${type}`, (element, args) => args[0] && tell(element, `listens ${type}`));
    }
  }
  observe(EventTarget.prototype, "addEventListener", (target, args) => {
    const type = args[0];
    if (typeof type !== "string" || !watched[type] || !target) return;
    if (isPrototypeOf(elementPrototype, target)) tell(target, `listens ${type}`);
    if (type === "gotpointercapture") noteReact(target);
    delegates ||= reactProps !== "" || (type === "click" && target === document);
  });
  observe(elementPrototype, "attachShadow", (_, __, root) => tell(root, "root "));

  /** @typedef {{ element: WeakRef<Element>, internals: WeakRef<ElementInternals>, next: Custom | null }} Custom */
  /** @type {Custom | null} */
  let customs = null;
  observe(HTMLElement.prototype, "attachInternals", (element, _, internals) => {
    customs = { element: new WeakRef(element), internals: new WeakRef(internals), next: customs };
  });
  const aspects = "Label Checked Pressed Expanded Selected Disabled Required Invalid Level ValueNow ValueText";
  const properties = ["role", ...aspects.split(" ").map((aspect) => `aria${aspect}`)];

  /** ARIA defaults change with no sign, so they are told for every snapshot. */
  const tellDefaults = () => {
    for (let custom = customs; custom; custom = custom.next) {
      while (custom.next && !deref(custom.next.element)) custom.next = custom.next.next;
      const element = deref(custom.element);
      const internals = deref(custom.internals);
      if (!element || !internals) continue;
      let detail = "aria ";
      for (let index = 0; index < properties.length; index++) {
        const property = /** @type {string} */ (properties[index]);
        if (internals[property]) detail += `${property}\0${internals[property]}\0`;
      }
      tell(element, detail);
    }
  };

  /** React, Solid and Svelte keep handlers on the element, for one listener at the top to call. */
  const tellDelegated = () => {
    const elements = selectAll(document, "body *");
    for (let index = 0, count = elements.length; index < count; index++) {
      const element = elements[index];
      if (element.$$click || element.__click) tell(element, "listens click");
      const props = reactProps && element[reactProps];
      if (!props) continue;
      if (props.onDoubleClick || props.onContextMenu || props.onMouseDown || props.onPointerDown)
        tell(element, "listens click");
      if (props.onMouseEnter || props.onMouseOver) tell(element, "listens mouseenter");
      if (props.onDrop) tell(element, "listens drop");
    }
  };

  kit.hear("ask", () => {
    tellDefaults();
    if (delegates) tellDelegated();
  });
};
