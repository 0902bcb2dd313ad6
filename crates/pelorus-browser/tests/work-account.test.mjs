// The rules for which work a step waits for, with a fake clock and no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { WorkAccount } from "../src/scripts/isolated/settle/work-account.js";

/** A page on which a step has begun, unless it is still loading. */
function page({ loading = false } = {}) {
  let now = 0;
  const account = new WorkAccount(() => now);
  if (!loading) account.beginStep();
  return {
    account,
    pass: (time) => (now += time),
    start: (job, kind, more) => account.start({ verb: "start", job, kind, delay: 0, key: "", ...more }),
    /** Runs the job's callback, as the hooks report it. */
    finish(job) {
      account.enterTask(account.owns(job));
      account.end(job);
    },
    awaited: (longestTimer = 1000) => account.unfinished(longestTimer).map(({ kind }) => kind),
  };
}

/** How long a step follows work that schedules itself again every `period`. */
function followedFor(kind, period, { loading, describe = () => ({}) } = {}) {
  const { start, finish, pass, awaited } = page({ loading });
  const delay = kind === "timer" || kind === "interval" ? period : 0;
  for (let turn = 0; turn < 1000; turn++) {
    start(`j${turn}`, kind, { delay, ...describe(turn) });
    if (awaited().length === 0) return turn * period;
    pass(period);
    finish(`j${turn}`);
  }
  return Infinity;
}

test("a step waits for a chain of its own work to the end", () => {
  const { start, finish, awaited } = page();
  start("t1", "timer", { delay: 300 });
  assert.deepEqual(awaited(), ["timer"]);
  finish("t1");
  start(1, "request", { url: "/search" });
  assert.deepEqual(awaited(), ["request"]);
  finish(1);
  assert.deepEqual(awaited(), []);
});

test("work from before the step is background, and so is what it starts", () => {
  const { account, start, finish, awaited } = page();
  start("t1", "timer", { delay: 300 });
  account.beginStep();
  assert.deepEqual(awaited(), []);
  finish("t1");
  start(1, "request", { url: "/poll" });
  assert.deepEqual(awaited(), []);
});

test("a timer counts only if it is short enough for the caller", () => {
  const { start, awaited } = page();
  start("t1", "timer", { delay: 2000 });
  assert.deepEqual([awaited(1000), awaited(2500)], [[], ["timer"]]);
});

test("an answer that may never come is given up on, and a request's is not", () => {
  const { start, pass, awaited } = page();
  ["message", "socket", "worker", "request"].forEach((kind, job) => start(job, kind));
  const left = [250, 500, 1000, 60_000].map((time) => (pass(time), awaited()));
  assert.deepEqual(left, [["socket", "worker", "request"], ["worker", "request"], ["request"], ["request"]]);
});

test("work that repeats is an animation at first, and a clock or a poll after that", () => {
  assert.equal(followedFor("timer", 100), 1200);
  assert.equal(followedFor("frame", 20), 1220);
  assert.equal(followedFor("frame", 20, { loading: true }), 260);
  assert.equal(followedFor("interval", 600), 0);
  assert.equal(followedFor("request", 500, { describe: (turn) => ({ url: `/poll?since=${turn}` }) }), 1500);
});

test("requests for different things are progress, however long they go on", () => {
  assert.equal(followedFor("request", 500, { describe: (turn) => ({ url: `/orders/${turn}` }) }), Infinity);
  assert.equal(followedFor("request", 500, { describe: (turn) => ({ url: "/graphql", key: `q${turn}` }) }), Infinity);
});

test("the same pause between new requests is no loop", () => {
  const { start, finish, pass, awaited } = page();
  for (let turn = 0; turn < 10; turn++) {
    start(`t${turn}`, "timer", { delay: 500, key: "sleep" });
    assert.deepEqual(awaited(), ["timer"]);
    pass(500);
    finish(`t${turn}`);
    start(turn, "request", { url: `/part/${turn}` });
    finish(turn);
  }
});

test("a render that the background has scheduled becomes the step's when the step acts", () => {
  const { account, start, finish, awaited } = page();
  account.enterTask(false);
  start(1, "message");
  account.enterTask(true);
  finish(1);
  start(2, "request", { url: "/data" });
  assert.deepEqual(awaited(), ["request"]);
});

test("a socket's later messages still belong to the step that spoke to it", () => {
  const { account, start, finish } = page();
  start(1, "socket");
  finish(1);
  finish(1);
  assert.equal(account.inBackground, false);
});

test("only the failures of the step's own requests are reported, once", () => {
  const { account, start } = page();
  start(1, "request", { url: "/earlier" });
  account.beginStep();
  start(2, "request", { url: "/save" });
  account.fail(1, 500);
  account.fail(2, 422);
  assert.deepEqual([account.takeFailures(), account.takeFailures()], [[{ url: "/save", status: 422 }], []]);
});

test("adopted timers are waited for until their next tick is overdue", () => {
  const { account, start, pass, awaited } = page();
  start("t1", "interval", { delay: 800 });
  account.beginStep();
  account.adoptTimers();
  assert.deepEqual(awaited(), ["timer"]);
  pass(1000);
  assert.deepEqual(awaited(), []);
});

test("a known long poll gets a moment, and no more", () => {
  const { account, start, pass } = page({ loading: true });
  start(1, "request", { url: "/events" });
  start(2, "request", { url: "/me" });
  const awaited = () => account.unfinished(1000, (url) => url === "/events").map(({ url }) => url);
  assert.deepEqual(awaited(), ["/events", "/me"]);
  pass(500);
  assert.deepEqual(awaited(), ["/me"]);
});

test("a reply that input asked for may stream on, and a loading page does not wait for news", () => {
  assert.equal(followedFor("stream", 200), Infinity);
  assert.equal(followedFor("event", 200), Infinity);
  assert.equal(followedFor("sequel", 200), 1400);
  assert.equal(followedFor("event", 200, { loading: true }), 0);
});
