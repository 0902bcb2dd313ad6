// Waits in one document until the work and the animations that a step started are over.
import { endHitCheck } from "../actions/hit-check.js";
import { allRoots } from "../dom/tree.js";
import { account } from "./account.js";
import { takeCopied, takeValidationMessage, watchBrowserUi } from "./browser-ui.js";
import { beginChanges, flushChanges, isBackground, takeVanished } from "./changes.js";
import { nextFrame, whenQueueIsEmpty } from "./event-loop.js";
import { anyEndOrLapse, beginWork } from "./work.js";

/** The longest animation that is waited for, in milliseconds. */
const LONGEST_ANIMATION = 1500;
/** Transitions that move nothing and reveal nothing, as most hover and focus effects are. */
const COSMETIC = /color$|^(background|outline|box-shadow|text-shadow|text-decoration|filter|fill|stroke)|radius$/;

/** Animations from before the step; none is waited for while a document loads. @type {Set<Animation> | undefined} */
let earlier;
let latestWait = 0;

const animations = () => allRoots().flatMap((root) => root.getAnimations());

/** @param {Animation} animation */
const isAwaited = (animation) => {
  const { effect, playState, timeline } = animation;
  if (playState !== "running" || earlier?.has(animation) || timeline !== document.timeline) return false;
  if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
  const target = effect instanceof KeyframeEffect ? effect.target : null;
  return Number(effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION && !(target && isBackground(target));
};
const awaitedAnimations = () => (earlier ? animations().filter(isAwaited) : []);

/** The first frame after loading or the latest input, and the activity as it began. @type {Promise<number> | undefined} */
let earlyFrame;

/** An idle page draws at once after input, and then not for 16 ms. That frame may be over before anyone asks for one. */
const expectFrame = (/** @type {Event} */ event) => {
  if (!event.isTrusted) return;
  let activity = -1;
  requestAnimationFrame(() => (activity = account.activity));
  earlyFrame = nextFrame().then(() => activity);
};

if (window === top) addEventListener("load", expectFrame);

/** Resolves once a frame has been drawn after all that has happened so far. */
const drawn = async () => {
  const activity = await earlyFrame;
  earlyFrame = undefined;
  flushChanges();
  if (activity !== account.activity) await nextFrame();
};

/** @type {Calls["beginStep"]} */
export const beginStep = () => {
  earlyFrame = undefined;
  if (window === top) for (const type of ["click", "keyup"]) addEventListener(type, expectFrame, true);
  latestWait++;
  earlier = new Set(animations());
  endHitCheck();
  beginWork();
  beginChanges();
  watchBrowserUi();
};

/** @param {string} url */
const absolute = (url) => URL.parse(url, document.baseURI)?.href ?? url;

/** The jobs that the step waits for. @param {WorkFilter} filter */
function awaitedJobs({ longestTimer, longPolls }) {
  return account.unfinished(longestTimer, (url) => longPolls.includes(absolute(url).replace(/[?#].*/s, "")));
}

/** @type {Calls["settle"]} */
export const settle = async (timeout, filter, drawFirst) => {
  const [wait, deadline] = [++latestWait, performance.now() + timeout];
  let [hasWaited, isDrawn, isDrained] = [false, !drawFirst, false];
  while (wait === latestWait && performance.now() < deadline) {
    const jobs = awaitedJobs(filter);
    if (jobs.length > 0) {
      [hasWaited, isDrawn, isDrained] = [true, false, false];
      // After input, the browser may run no idle task until it has drawn another frame.
      if (jobs.some(({ kind }) => kind === "frame" || kind === "task")) requestAnimationFrame(() => {});
      await anyEndOrLapse();
    } else if (!isDrawn) {
      // Scroll events and resize and intersection observers only fire with a frame.
      await drawn();
      isDrawn = true;
    } else if (awaitedAnimations().length > 0) {
      [hasWaited, isDrawn, isDrained] = [true, false, false];
    } else if (!isDrained) {
      await whenQueueIsEmpty();
      isDrained = true;
    } else {
      break;
    }
  }
  return hasWaited;
};

/** @type {Calls["stepReport"]} */
export const stepReport = (filter) => {
  const jobs = awaitedJobs(filter);
  const job = jobs.find((job) => job.url !== undefined) ?? jobs[0];
  return {
    unfinished: job ? { kind: job.kind, url: job.url === undefined ? null : absolute(job.url) } : null,
    failures: account.takeFailures().map(({ url, status }) => ({ url: absolute(url), status })),
    vanished: takeVanished(),
    closing: window === top && closed,
    validationMessage: takeValidationMessage(),
    copied: takeCopied(),
  };
};
