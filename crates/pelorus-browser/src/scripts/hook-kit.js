// What the hooks in the page's own world are made with: those of hooks.js and of capture/page-hooks.js.
// The page may replace any built-in later, so only those captured here are used.
/** @type {(channel: string) => HookKit | undefined} */
((channel) => {
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const { CustomEvent, FocusEvent } = window;
  // Both worlds see this event target, and `document.open()` leaves its listeners alone.
  const bus = performance;

  /** @type {HookKit["listen"]} */
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener]);
  /** @param {Event} event */
  const send = (event) => apply(dispatchEvent, bus, [event]);

  // A frame's first real document may inherit the window of its blank one, hooks and all.
  if (!send(new CustomEvent(`${channel}hooked`, { cancelable: true }))) return undefined;
  listen(bus, `${channel}hooked`, (event) => event.preventDefault());

  /**
   * A proxy keeps the function's name, length and statics, which libraries check.
   * Its handler has no prototype, so that what a page adds to `Object.prototype` does not become a trap.
   * @type {(native: Function, traps: ProxyHandler<any>) => any}
   */
  const proxy = (native, traps) => new Proxy(native, Object.setPrototypeOf(traps, null));

  /** @type {HookKit["wrap"]} */
  const wrap = (owner, name, call) => {
    const descriptor = owner && getOwnPropertyDescriptor(owner, name);
    const part = descriptor?.set ? "set" : "value";
    if (typeof descriptor?.[part] !== "function") return;
    defineProperty(owner, name, { ...descriptor, [part]: proxy(descriptor[part], { apply: call }) });
  };

  return {
    listen,
    wrap,
    hear: (topic, listener) => listen(bus, channel + topic, listener),
    tell: (topic, detail) => send(new CustomEvent(channel + topic, { detail })),
    // Only a related target takes a node across worlds. The bus is no node, so one in a shadow tree arrives as it is.
    show: (topic, node) => send(new FocusEvent(channel + topic, { relatedTarget: node })),

    observe: (owner, name, after) =>
      wrap(owner, name, (native, self, args) => {
        const result = apply(native, self, args);
        after(self, args, result);
        return result;
      }),

    wrapClass(name, made) {
      const scope = /** @type {any} */ (globalThis);
      /** @type {ProxyHandler<any>["construct"]} */
      const make = (Native, args, Subclass) => {
        const instance = construct(Native, args, Subclass);
        made(instance);
        return instance;
      };
      scope[name] = scope[name].prototype.constructor = proxy(scope[name], { construct: make });
    },
  };
});
