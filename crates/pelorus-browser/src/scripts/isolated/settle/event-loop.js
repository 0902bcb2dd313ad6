// Waiting for turns of the page's event loop.

/** A page that posts tasks without pause is never idle. This many turns of the queue stand in for that. */
const MOST_TURNS = 30;

// Where scripts are off, no timer, frame or event callback of ours runs either.
const isScriptless = () => matchMedia("(scripting: none)").matches;

/** Resolves after the tasks that are already queued. @type {Calls["nextTask"]} */
export const nextTask = () =>
  new Promise((resolve) => {
    if (isScriptless()) return resolve();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** Resolves once a frame has been drawn. A frame that is off screen draws none, hence the timer. @type {Calls["nextFrame"]} */
export const nextFrame = async () => {
  if (isScriptless()) return;
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, window === top ? 500 : 100);
  });
  // The first task is queued while the frame is still under way, and so ahead of the one in which
  // intersection observers are told of it.
  await nextTask();
  await nextTask();
};

/**
 * Resolves when no task is queued, also none that the browser has queued for itself. No hook sees those: between
 * a module's arrival and its first statement lie one or more of them, and there is no hook for `import()` either.
 */
export async function whenQueueIsEmpty() {
  if (isScriptless()) return;
  // A task of the lowest priority runs only when no other is waiting.
  const idle = /** @type {any} */ (globalThis).scheduler.postTask(() => true, { priority: "background" });
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    // A timer, since a message of ours would itself keep the queue from being empty.
    if (await Promise.race([idle, new Promise((resolve) => setTimeout(resolve, 1))])) return;
  }
}
