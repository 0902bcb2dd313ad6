// Waits in one document until the work and the animations that a step started are over.
{
  /** The longest animation that is waited for, in milliseconds. */
  const LONGEST_ANIMATION = 1500;
  /** Transitions that move nothing and reveal nothing, as most hover and focus effects are. */
  const COSMETIC = /color$|^(background|outline|box-shadow|text-shadow|text-decoration|filter|fill|stroke)|radius$/;

  /** Animations from before the step; none is waited for while a document loads. @type {Set<Animation> | undefined} */
  let earlier;
  let latestWait = 0;

  const animations = () => pelorus.roots().flatMap((root) => root.getAnimations());

  /** @param {Animation} animation */
  const isAwaited = (animation) => {
    const { effect, playState, timeline } = animation;
    if (playState !== "running" || earlier?.has(animation) || timeline !== document.timeline) return false;
    if (animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty)) return false;
    const target = effect instanceof KeyframeEffect ? effect.target : null;
    return Number(effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION && !(target && pelorus.changes.isBackground(target));
  };
  const awaitedAnimations = () => (earlier ? animations().filter(isAwaited) : []);

  /** Some jobs lapse with nothing to say so. */
  const anyEndOrLapse = () => Promise.race([pelorus.work.whenAnyEnds(), new Promise((resolve) => setTimeout(resolve, 50))]);

  /** The first frame after loading or the latest input, and the activity as it began. @type {Promise<number> | undefined} */
  let earlyFrame;

  /** An idle page draws at once after input, and then not for 16 ms. That frame may be over before anyone asks for one. */
  const expectFrame = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    let activity = -1;
    requestAnimationFrame(() => (activity = pelorus.activity));
    earlyFrame = pelorus.nextFrame().then(() => activity);
  };

  if (window === top) addEventListener("load", expectFrame);

  /** Resolves once a frame has been drawn after all that has happened so far. */
  const drawn = async () => {
    const activity = await earlyFrame;
    earlyFrame = undefined;
    pelorus.flushChanges();
    if (activity !== pelorus.activity) await pelorus.nextFrame();
  };

  pelorus.beginStep = () => {
    earlyFrame = undefined;
    if (window === top) for (const type of ["click", "keyup"]) addEventListener(type, expectFrame, true);
    latestWait++;
    earlier = new Set(animations());
    pelorus.dropGuard();
    pelorus.work.begin();
    pelorus.changes.begin();
  };

  /** Resolves to whether there was anything to wait for. It gives up after `ceiling` milliseconds. */
  pelorus.settle = async (ceiling, horizon, drawFirst) => {
    const [wait, deadline] = [++latestWait, performance.now() + ceiling];
    let [waited, isDrawn] = [false, !drawFirst];
    while (wait === latestWait && performance.now() < deadline) {
      const jobs = pelorus.work.unfinished(horizon);
      if (jobs.length > 0) {
        [waited, isDrawn] = [true, false];
        // After input, the browser may run no idle task until it has drawn another frame.
        if (jobs.some(({ kind }) => kind === "frame" || kind === "task")) requestAnimationFrame(() => {});
        await anyEndOrLapse();
      } else if (!isDrawn) {
        // Scroll events and resize and intersection observers only fire with a frame.
        await drawn();
        isDrawn = true;
      } else if (awaitedAnimations().length > 0) {
        [waited, isDrawn] = [true, false];
      } else {
        break;
      }
    }
    return waited;
  };

  /** Between two keys: lets a handler's next task or frame run, as it would between a person's. */
  pelorus.breathe = async () => {
    const deadline = performance.now() + 100;
    await pelorus.nextTask();
    const isBrief = (/** @type {Job} */ job) => job.kind === "timer" || job.kind === "frame" || job.kind === "message";
    while (pelorus.work.unfinished(50).some(isBrief) && performance.now() < deadline) await anyEndOrLapse();
  };

  pelorus.stepReport = (horizon) => {
    const jobs = pelorus.work.unfinished(horizon);
    const job = jobs.find((job) => job.url !== undefined) ?? jobs[0];
    return {
      unfinished: job ? pelorus.work.describe(job) : null,
      failures: pelorus.work.takeFailures(),
      vanished: pelorus.changes.takeVanished(),
      closing: window === top && closed,
    };
  };
}
