// Feeds the account of work with what the hooks report, and with input.
import { Topic } from "../../messages.js";
import { account } from "./account.js";
import { flushChanges } from "./changes.js";
import { nextTask } from "./event-loop.js";

const INPUT_EVENTS = ["pointermove", "pointerdown", "pointerup", "click", "keydown", "beforeinput", "drop"];

let backgroundTasks = 0;
let wake = () => {};

// A background task ends with its microtasks, which nothing reports. This message comes after them.
const taskEnd = new MessageChannel();
taskEnd.port1.onmessage = (/** @type {MessageEvent} */ { data }) => {
  if (data === backgroundTasks) account.inBackground = false;
};

/** @param {boolean} isOwn */
function enterTask(isOwn) {
  // The changes so far are those of the task before.
  flushChanges();
  account.enterTask(isOwn);
  if (!isOwn) taskEnd.port2.postMessage(++backgroundTasks);
}

performance.addEventListener(Topic.work, (event) => {
  const message = /** @type {CustomEvent<WorkMessage>} */ (event).detail;
  if (message.verb === "start") return account.start(message);
  if (message.verb === "fail") return account.fail(message.job, message.status);
  if (message.verb === "finish") enterTask(account.owns(message.job));
  if (account.end(message.job)) wake();
});

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted) return;
  enterTask(true);
  account.forgetRepeats();
}

export function beginWork() {
  account.beginStep();
  // Added anew each time, because `document.open()` removes them.
  for (const type of INPUT_EVENTS) addEventListener(type, onInput, true);
}

/** Counts the running task as the step's own. */
export const claimTask = () => enterTask(true);

/** @type {Calls["adoptTimers"]} */
export const adoptTimers = () => account.adoptTimers();

/** Resolves when a job ends, or after a moment: some jobs lapse with nothing to say so. @returns {Promise<void>} */
export const anyEndOrLapse = () =>
  new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, 50);
  });

/** @type {Calls["yieldToPage"]} */
export const yieldToPage = async () => {
  const deadline = performance.now() + 100;
  await nextTask();
  const hasBriefJob = () => account.unfinished(50).some(({ kind }) => kind === "timer" || kind === "frame" || kind === "message");
  while (hasBriefJob() && performance.now() < deadline) await anyEndOrLapse();
};
