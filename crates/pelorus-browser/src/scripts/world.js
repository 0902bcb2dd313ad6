// The base of the isolated world: numbers for elements, shadow roots, and the flat tree.
{
  /** @type {WeakMap<Element, number>} */
  const ids = new WeakMap();
  /** Weak, so that a long-lived page's discarded elements can be collected. @type {(WeakRef<Element> | undefined)[]} */
  const elements = [undefined];
  /** @type {WeakMap<Element, ShadowRoot>} */
  const shadows = new WeakMap();
  /** @type {Set<WeakRef<ShadowRoot>>} */
  const roots = new Set();

  pelorus.idOf = (element) => {
    let id = ids.get(element);
    if (id === undefined) ids.set(element, (id = elements.push(new WeakRef(element)) - 1));
    return id;
  };
  pelorus.knownId = (element) => ids.get(element);
  pelorus.knownIdsWithin = (id) => [...(pelorus.elementOf(id)?.querySelectorAll("*") ?? [])].flatMap((part) => ids.get(part) ?? []).slice(0, 2000);
  pelorus.elementOf = (id) => elements[id]?.deref();

  pelorus.watchRoot = (root) => {
    if (shadows.has(root.host)) return;
    shadows.set(root.host, root);
    roots.add(new WeakRef(root));
    pelorus.observe(root);
  };
  pelorus.shadowOf = (host) => shadows.get(host) ?? host.shadowRoot;
  pelorus.roots = () => {
    for (const root of roots) if (!root.deref()) roots.delete(root);
    return [document, ...[...roots].flatMap((root) => root.deref() ?? [])];
  };

  // A form's fields shadow its own properties by their names, so these go to the prototype.
  pelorus.matches = (element, selector) => Element.prototype.matches.call(element, selector);
  const parentNodeOf = /** @type {(this: Node) => Node | null} */ (
    Object.getOwnPropertyDescriptor(Node.prototype, "parentNode")?.get
  );

  /** The parent as the page is drawn: through slots, closed ones included, and out of shadow roots. */
  pelorus.parentOf = (node) => {
    const parent = parentNodeOf.call(node);
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const slots = pelorus.shadowOf(parent)?.querySelectorAll("slot") ?? [];
    return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
  };

  /** The element and its ancestors, innermost first. */
  pelorus.lineage = (element) => {
    const lineage = [];
    for (let at = element; at; at = pelorus.parentOf(at)) lineage.push(at);
    return lineage;
  };

  pelorus.focused = () => {
    let focused = document.activeElement;
    for (let inner = focused; inner; inner = pelorus.shadowOf(inner)?.activeElement ?? null) focused = inner;
    return focused;
  };

  // Where scripts are off, no timer, frame or event callback of ours runs either.
  const scriptless = () => matchMedia("(scripting: none)").matches;

  /** Resolves after the tasks that are already queued. */
  pelorus.nextTask = () =>
    new Promise((resolve) => {
      if (scriptless()) return resolve();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    });

  /** Resolves once a frame has been drawn. A frame that is off screen draws none, hence the timer. */
  pelorus.nextFrame = async () => {
    if (scriptless()) return;
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, window === top ? 500 : 100);
    });
    // The first task is queued while the frame is still under way, and so ahead of the one in which
    // intersection observers are told of it.
    await pelorus.nextTask();
    await pelorus.nextTask();
  };
}
