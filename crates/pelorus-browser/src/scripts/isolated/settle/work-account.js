// The account of a page's asynchronous work: which of it a step waits for. It uses nothing of the browser.
//
// Work is the step's own if a task of the step started it. Work from before the step is background,
// and so is whatever that starts. A task of unknown origin counts as the step's: waiting for too
// much costs time, while waiting for too little loses a result. All times are in milliseconds.

/** The slowest interval that may be an animation. */
const LONGEST_INTERVAL = 500;
/** Work that repeats is an animation for this long, and a clock or a poll after that. */
const REPEAT_ALLOWANCE = 1200;
/** The same for the intervals and frame loops that a page starts as it loads. */
const LOAD_REPEAT_ALLOWANCE = 250;
/** Quick work that pauses this long was not looping. */
const PAUSE = 100;
/** How long to wait for an answer that may never come. @type {Partial<Record<JobKind, number>>} */
const ANSWER_TIMEOUTS = { message: 200, beacon: 300, socket: 700, sequel: 300, event: 1000, worker: 1500 };
/** A known long poll gets this long all the same, in case its server was only slow to start. */
const LONG_POLL_GRACE = 400;
const MOST_FAILURES = 10;

/**
 * @typedef {object} Job
 * @property {JobKind} kind
 * @property {number} delay
 * @property {number} since When it started.
 * @property {number} until When to give up on it.
 * @property {string} [url]
 * @property {boolean} isNew Whether it is the step's first request of its kind.
 */

/** @typedef {Map<string, { first: number, last: number }>} Sightings When each recurring job was first and last seen. */

export class WorkAccount {
  /** Whether the running task is the background's. */
  inBackground = false;
  /** Rises with each task of the step, and each batch of changes to the DOM. */
  activity = 0;

  #now;
  #isLoading = true;
  /** The jobs whose callbacks count as the step's. @type {Set<JobId>} */
  #own = new Set();
  /** Those of them that it waits for. @type {Map<JobId, Job>} */
  #pending = new Map();
  /** @type {Sightings} */
  #timersSeen = new Map();
  /** @type {Sightings} */
  #requestsSeen = new Map();
  /** The delay of every timer that is set, whoever set it. @type {Map<JobId, number>} */
  #timers = new Map();
  /** Messages posted by the background since a task of the step last ran. @type {Set<JobId>} */
  #backgroundMessages = new Set();
  /** @type {FailedRequest[]} */
  #failures = [];

  /** @param {() => number} now */
  constructor(now) {
    this.#now = now;
  }

  /** Makes all that is under way background. */
  beginStep() {
    for (const jobs of [this.#own, this.#pending, this.#backgroundMessages]) jobs.clear();
    this.forgetRepeats();
    this.#isLoading = false;
    this.#failures = [];
  }

  /** After new input, the same callbacks and requests are a new reaction and no loop. */
  forgetRepeats() {
    this.#timersSeen.clear();
    this.#requestsSeen.clear();
  }

  /** @param {JobId} job */
  owns(job) {
    return this.#own.has(job);
  }

  /** Notes whose task runs from now on. @param {boolean} isOwn */
  enterTask(isOwn) {
    this.inBackground = !isOwn;
    if (!isOwn) return;
    this.activity++;
    // A framework renders all that is due in one task, so a render that is under way is now the step's too.
    for (const job of this.#backgroundMessages) this.#own.add(job);
    this.#backgroundMessages.clear();
  }

  /** @param {JobStart} start */
  start(start) {
    const { job, kind, url } = start;
    const delay = Math.max(0, start.delay);
    this.#own.delete(job);
    if (kind === "timer" || kind === "interval") this.#timers.set(job, delay);
    if (this.inBackground && kind === "message") this.#backgroundMessages.add(job);
    if (this.inBackground || (kind === "interval" && delay > LONGEST_INTERVAL)) return;
    const knownRequests = this.#requestsSeen.size;
    if (this.#isLooping(start, delay)) return;
    const isNew = this.#requestsSeen.size > knownRequests;
    this.#own.add(job);
    // A page that loads opens channels for news, and is complete without any.
    if (this.#isLoading && (kind === "sequel" || kind === "event")) return;
    this.#pending.set(job, { kind, delay, url, isNew, since: this.#now(), until: this.#now() + (ANSWER_TIMEOUTS[kind] ?? Infinity) });
  }

  /** Returns whether the step was waiting for the job. @param {JobId} job */
  end(job) {
    // What follows a new answer is progress, even if it schedules the same callbacks as before.
    if (this.#pending.get(job)?.isNew) this.#timersSeen.clear();
    // A socket or a worker may answer again, so only timers and frames are forgotten.
    if (typeof job === "string") this.#own.delete(job);
    this.#timers.delete(job);
    this.#backgroundMessages.delete(job);
    return this.#pending.delete(job);
  }

  /** Notes that a request failed, if the step made it. @type {(job: JobId, status: number) => void} */
  fail(job, status) {
    const url = this.#pending.get(job)?.url;
    if (url !== undefined && this.#failures.length < MOST_FAILURES) this.#failures.push({ url, status });
  }

  takeFailures() {
    return this.#failures.splice(0);
  }

  /** Makes the next tick of each timer part of the step. */
  adoptTimers() {
    for (const [job, delay] of this.#timers) {
      this.#own.add(job);
      this.#pending.set(job, { kind: "timer", delay, isNew: false, since: this.#now(), until: this.#now() + delay + PAUSE });
    }
  }

  /**
   * The step's jobs that are worth waiting for.
   * @param {number} longestTimer
   * @param {(url: string) => boolean} isLongPoll
   */
  unfinished(longestTimer, isLongPoll = () => false) {
    const now = this.#now();
    const hasLapsed = (/** @type {Job} */ { url, since, until }) =>
      until <= now || (url !== undefined && now - since > LONG_POLL_GRACE && isLongPoll(url));
    return [...this.#pending.values()].filter((job) => job.delay <= longestTimer && !hasLapsed(job));
  }

  /** Notes the job, and tells whether it has been recurring for longer than an animation would. @type {(start: JobStart, delay: number) => boolean} */
  #isLooping({ kind, key, url = "" }, delay) {
    if (kind === "task" || kind === "message") return false;
    // A reply that input has asked for is no poll, however long it streams.
    if (!this.#isLoading && (kind === "stream" || kind === "event")) return false;
    const isTimer = kind === "timer" || kind === "interval" || kind === "frame";
    const [seen, now] = [isTimer ? this.#timersSeen : this.#requestsSeen, this.#now()];
    // Polls often differ only in a counter or a time in the query.
    const name = `${kind} ${delay} ${url.replace(/\?.*/, (query) => query.replace(/\d+/g, ""))} ${key}`;
    const before = seen.get(name);
    const hasPaused = before && isTimer && delay < PAUSE / 2 && now - before.last > PAUSE;
    const first = before && !hasPaused ? before.first : now;
    seen.set(name, { first, last: now + delay });
    const allowance = this.#isLoading && isTimer && kind !== "timer" ? LOAD_REPEAT_ALLOWANCE : REPEAT_ALLOWANCE;
    const isRepeat = kind === "interval" || first !== now;
    return isRepeat && now + delay - first > allowance;
  }
}
