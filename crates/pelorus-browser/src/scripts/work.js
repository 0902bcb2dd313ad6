// Keeps the account of the page's asynchronous work, from what hooks.js reports.
//
// Work is the step's own if a task of the step started it. Work from before the step is background,
// and so is whatever that starts. A task of unknown origin counts as the step's: waiting for too
// much costs time, while waiting for too little loses a result.
{
  /** The slowest interval that may be an animation, in milliseconds. */
  const LONGEST_INTERVAL = 500;
  /** Work that repeats is an animation for this long, and a clock or a poll after that. */
  const REPEAT_ALLOWANCE = 1200;
  /** The same for the intervals and frame loops that a page starts as it loads. */
  const LOAD_REPEAT_ALLOWANCE = 250;
  /** Quick work that pauses this long was not looping. */
  const PAUSE = 100;
  /** How long to wait for an answer that may never come. @type {Record<string, number>} */
  const PATIENCE = { message: 200, beacon: 300, socket: 700, worker: 1500 };

  /** @type {Set<string>} */
  const own = new Set();
  /** @type {Map<string, Job>} */
  const pending = new Map();
  /** When each recurring piece of work was first and last seen. @type {Map<string, {first: number, last: number}>} */
  const timersSeen = new Map();
  /** @type {typeof timersSeen} */
  const requestsSeen = new Map();
  /** The delay of every timer that is set, whoever set it. @type {Map<string, number>} */
  const timers = new Map();
  /** Messages posted by the background since a task of the step last ran. @type {Set<string>} */
  const backgroundMessages = new Set();
  /** @type {{url: string, status: number}[]} */
  let failures = [];
  let [loading, inBackground, backgroundTasks] = [true, false, 0];
  let wake = () => {};
  pelorus.activity = 0;

  // The background's task ends with its microtasks, which nothing reports. This message comes after.
  const taskEnd = new MessageChannel();
  taskEnd.port1.onmessage = ({ data }) => (inBackground &&= data !== backgroundTasks);

  /** @param {boolean} isOwn */
  const enter = (isOwn) => {
    pelorus.flushChanges();
    inBackground = !isOwn;
    if (inBackground) return taskEnd.port2.postMessage(++backgroundTasks);
    pelorus.activity++;
    // A framework renders all that is due in one task, so a render that is under way is now ours too.
    for (const job of backgroundMessages) own.add(job);
    backgroundMessages.clear();
  };

  /** Whether this work has been recurring for longer than an animation would. @type {(kind: string, key: string, delay: number) => boolean} */
  const isLooping = (kind, key, delay) => {
    if (kind === "task" || kind === "message") return false;
    const isTimer = kind === "timer" || kind === "interval" || kind === "frame";
    const [seen, now] = [isTimer ? timersSeen : requestsSeen, performance.now()];
    // Polls often differ only in a counter or a time in the query.
    const name = kind + (isTimer ? key : key.replace(/\?[^\n]*/, (query) => query.replace(/\d+/g, "")));
    const before = seen.get(name);
    const paused = before && delay < PAUSE / 2 && now - before.last > PAUSE && isTimer;
    const first = before && !paused ? before.first : now;
    seen.set(name, { first, last: now + delay });
    const allowance = loading && isTimer && kind !== "timer" ? LOAD_REPEAT_ALLOWANCE : REPEAT_ALLOWANCE;
    const startsLate = kind === "interval" || first !== now;
    return startsLate && now + delay - first > allowance;
  };

  /** @type {(job: string, kind: string, delay: number, key: string) => void} */
  const start = (job, kind, delay, key) => {
    own.delete(job);
    if (kind === "timer" || kind === "interval") timers.set(job, delay);
    if (inBackground && kind === "message") backgroundMessages.add(job);
    const requests = requestsSeen.size;
    if (inBackground || (kind === "interval" && delay > LONGEST_INTERVAL) || isLooping(kind, key, delay)) return;
    const now = performance.now();
    const url = kind === "request" || kind === "beacon" ? key.split("\n")[0] : undefined;
    const isNew = requestsSeen.size > requests;
    own.add(job);
    pending.set(job, { kind, delay, url, isNew, until: now + (PATIENCE[kind] ?? Infinity) });
  };

  /** @param {string} job */
  const end = (job) => {
    const ended = pending.get(job);
    // What follows a new answer is progress, even if it schedules the same callbacks as before.
    if (ended?.isNew) timersSeen.clear();
    // A socket or a worker may answer again, so only timers and frames are forgotten.
    if (/^\D/.test(job)) own.delete(job);
    timers.delete(job);
    backgroundMessages.delete(job);
    if (pending.delete(job)) wake();
  };

  /** @param {string} url */
  const absolute = (url) => URL.parse(url, document.baseURI)?.href ?? url;

  performance.addEventListener(`${pelorus.channel}work`, (event) => {
    const [, verb, job, kind, delay, key] = /^(\w+) (\w+) ?(\w*) ?(\S*) ?(.*)/s.exec(/** @type {CustomEvent} */ (event).detail) ?? [];
    if (verb === "start") return start(job, kind, Math.max(0, +delay), key);
    const url = pending.get(job)?.url;
    if (verb === "fail") return void (url !== undefined && failures.length < 10 && failures.push({ url: absolute(url), status: +kind }));
    if (verb === "finish") enter(own.has(job));
    end(job);
  });

  const onInput = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    enter(true);
    timersSeen.clear();
    requestsSeen.clear();
  };

  /** A page learns that its popup has closed by polling, so the next tick of each timer joins the step. */
  pelorus.adoptTimers = () => {
    for (const [job, delay] of timers) {
      own.add(job);
      pending.set(job, { kind: "timer", delay, isNew: false, until: performance.now() + delay + PAUSE });
    }
  };

  pelorus.work = {
    inBackground: () => inBackground,
    claimTask: () => enter(true),

    begin() {
      for (const account of [own, pending, timersSeen, requestsSeen, backgroundMessages]) account.clear();
      [loading, failures] = [false, []];
      // Added anew each time, because `document.open()` removes them.
      for (const type of ["pointermove", "pointerdown", "pointerup", "click", "keydown", "beforeinput", "drop"]) {
        addEventListener(type, onInput, true);
      }
    },

    unfinished(horizon) {
      const now = performance.now();
      return [...pending.values()].filter((job) => job.delay <= horizon && job.until > now);
    },

    describe: (job) => ({ kind: job.kind, url: job.url === undefined ? null : absolute(job.url) }),
    whenAnyEnds: () => new Promise((resolve) => (wake = resolve)),
    takeFailures: () => failures.splice(0),
  };
}
