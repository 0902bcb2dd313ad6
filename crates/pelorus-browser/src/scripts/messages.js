// How the two worlds talk. The page's own world can hook its built-ins, and the isolated one keeps what is learnt.
//
// A message is an event on `performance`: both worlds see that target, and `document.open()` leaves its listeners
// alone. The browser copies an event's `detail` from one world to the other. A node crosses only as a related target.

/** The names of the events. A page can't guess them. */
export const Topic = {
  /** From the page's world, with a `WorkMessage`. */
  work: `${CHANNEL}work`,
  /** From the page's world, with an element and the index in `POINTER_EVENTS` of what it listens to. */
  listener: `${CHANNEL}listener`,
  /** From the page's world, with a new shadow root. */
  shadowRoot: `${CHANNEL}shadowRoot`,
  /** From the page's world, with a custom element. `ariaDefaults` follows. */
  customElement: `${CHANNEL}customElement`,
  /** From the page's world, with that element's ARIA properties by name. */
  ariaDefaults: `${CHANNEL}ariaDefaults`,
  /** To the page's world: report what changes with no hook. */
  refresh: `${CHANNEL}refresh`,
  /** From the page's world, with the element whose style sheet a script has changed, or else the document. */
  restyled: `${CHANNEL}restyled`,
  /** From the page's world, in answer to `refresh`: it has told of every such change. */
  stylesTold: `${CHANNEL}stylesTold`,
  /** From the page's world, in answer to `refresh`: it listens for changes of the fragment. */
  routesByHash: `${CHANNEL}routesByHash`,
  /** From the page's world: it has written to the clipboard. */
  copied: `${CHANNEL}copied`,
  /** From the page's world: it has looked at the files of a drag. */
  filesRead: `${CHANNEL}filesRead`,
  /** To the page's world, with whether an upload is under way. */
  uploading: `${CHANNEL}uploading`,
  /** Within the page's world, where hooks that are already installed cancel it. */
  hooked: `${CHANNEL}hooked`,
};

/** The events whose listeners show that an element takes the pointer. */
export const POINTER_EVENTS = [
  ..."click dblclick auxclick contextmenu mousedown mouseup pointerdown pointerup touchstart touchend".split(" "),
  ..."mouseenter mouseover pointerenter pointerover dragenter dragover drop gotpointercapture".split(" "),
];
