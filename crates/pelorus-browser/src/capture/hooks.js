// Hears what page-hooks.js learns in the page's own world.
/* exported listeners, ariaDefaults, askPage */

/** The pointer and drag events that each element listens to. @type {WeakMap<Element, string[]>} */
const listeners = new WeakMap();
/** The ARIA attributes that custom elements give themselves: names and values in turn. @type {WeakMap<Element, string[]>} */
const ariaDefaults = new WeakMap();

/** The node that the next fact is about. @type {EventTarget | null} */
let subject = null;
performance.addEventListener(`${pelorus.channel}about`, (event) => {
  subject = /** @type {FocusEvent} */ (event).relatedTarget;
});
performance.addEventListener(`${pelorus.channel}fact`, (event) => {
  const { detail } = /** @type {CustomEvent<string>} */ (event);
  const space = detail.indexOf(" ");
  const [topic, value] = [detail.slice(0, space), detail.slice(space + 1)];
  const element = /** @type {Element} */ (subject);
  if (topic === "root") pelorus.watchRoot(/** @type {ShadowRoot} */ (subject));
  else if (topic === "listens") listeners.set(element, [...new Set(listeners.get(element)).add(value)]);
  else {
    const parts = value.toWellFormed().split("\0").slice(0, -1);
    ariaDefaults.set(
      element,
      parts.map((part, index) => (index % 2 ? part : part.toLowerCase().replace("aria", "aria-"))),
    );
  }
  subject = null;
});

/** Brings up to date what the page's world can only find by looking. */
function askPage() {
  performance.dispatchEvent(new Event(`${pelorus.channel}ask`));
}
