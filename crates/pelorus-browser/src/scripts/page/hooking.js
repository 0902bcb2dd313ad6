// What the hooks are made with. The page may replace any built-in later, so only those captured here are used.
import { Topic } from "../messages.js";

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { CustomEvent, FocusEvent } = window;
const bus = performance;

/** @type {(target: EventTarget, type: string, listener: (event: Event) => void) => void} */
export const listen = (target, type, listener) => apply(addEventListener, target, [type, listener]);
/** @param {Event} event */
const dispatch = (event) => apply(dispatchEvent, bus, [event]);

/** Listens to the isolated world. @type {(topic: string, listener: (event: any) => void) => void} */
export const receive = (topic, listener) => listen(bus, topic, listener);
/** Sends plain data to the isolated world. @type {(topic: string, detail: object) => void} */
export const send = (topic, detail) => void dispatch(new CustomEvent(topic, { detail }));
/**
 * Sends a node and a number. The bus is no node, so a related target in a shadow tree is not retargeted.
 * @type {(topic: string, node: Node, detail?: number) => void}
 */
export const sendNode = (topic, node, detail = 0) => void dispatch(new FocusEvent(topic, { relatedTarget: node, detail }));

/** Returns false if the window has hooks already: a frame's first real document may inherit that of its blank one. */
export function claimWindow() {
  if (!dispatch(new CustomEvent(Topic.hooked, { cancelable: true }))) return false;
  listen(bus, Topic.hooked, (event) => event.preventDefault());
  return true;
}

/**
 * A proxy keeps the function's name, length and statics, which libraries check.
 * Its handler has no prototype, so that what a page adds to `Object.prototype` does not become a trap.
 * @type {(native: Function, traps: ProxyHandler<any>) => any}
 */
const proxy = (native, traps) => new Proxy(native, Object.setPrototypeOf(traps, null));

/**
 * Puts `call` in the place of a method or setter, if there is one.
 * @type {(owner: any, name: string, call: (native: Function, self: any, args: any[]) => unknown) => void}
 */
export const wrap = (owner, name, call) => {
  const descriptor = owner && getOwnPropertyDescriptor(owner, name);
  const part = descriptor?.set ? "set" : "value";
  if (typeof descriptor?.[part] !== "function") return;
  defineProperty(owner, name, { ...descriptor, [part]: proxy(descriptor[part], { apply: call }) });
};

/**
 * Calls `after` once a method or setter has returned.
 * @type {(owner: any, name: string, after: (self: any, args: any[], result: any) => void) => void}
 */
export const observe = (owner, name, after) =>
  wrap(owner, name, (native, self, args) => {
    const result = apply(native, self, args);
    after(self, args, result);
    return result;
  });

/** Calls `after` once a property has been read. @type {(owner: any, name: string, after: (self: any) => void) => void} */
export const observeReads = (owner, name, after) => {
  const descriptor = getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.get) return;
  defineProperty(owner, name, { ...descriptor, get: proxy(descriptor.get, { apply: (native, self) => (after(self), apply(native, self, [])) }) });
};

/**
 * Calls `made` with each new instance, so that its listeners come before any of the page's.
 * @type {(name: string, made: (instance: any) => void) => void}
 */
export const wrapClass = (name, made) => {
  const scope = /** @type {any} */ (globalThis);
  /** @type {ProxyHandler<any>["construct"]} */
  const make = (Native, args, Subclass) => {
    const instance = construct(Native, args, Subclass);
    made(instance);
    return instance;
  };
  scope[name] = scope[name].prototype.constructor = proxy(scope[name], { construct: make });
};
