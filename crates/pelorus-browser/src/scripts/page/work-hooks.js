// Tells the isolated world when asynchronous work starts, runs and ends.
// The page may replace any built-in later, so only those captured here are used.
import { Topic } from "../messages.js";
import { listen, observe, send, wrap, wrapClass } from "./hooking.js";

const { apply } = Reflect;
const { get, set } = WeakMap.prototype;
const { then } = Promise.prototype;
const { toString } = Function.prototype;
const { slice } = String.prototype;

/** @param {WorkMessage} message */
const tell = (message) => send(Topic.work, message);
/** The start of a callback's source or of a body, by which a repeat is known. @param {unknown} value */
const keyOf = (value) => {
  const text = typeof value === "function" ? apply(toString, value, []) : typeof value === "string" ? value : "";
  return apply(slice, text, [0, 200]);
};

let lastJob = 0;
/** @type {(kind: JobKind, key?: string, url?: string) => number} */
const start = (kind, key = "", url = undefined) => {
  tell({ verb: "start", job: ++lastJob, kind, delay: 0, key, url });
  return lastJob;
};
/** @param {JobId} job */
const cancel = (job) => tell({ verb: "cancel", job });
/** @type {(job: JobId, status: number) => void} */
const fail = (job, status) => tell({ verb: "fail", job, status });
/** Whether a job that ends now is cut short by the running task, and so starts no task of its own. */
let cutShort = false;
/** @type {(job: JobId, aborted?: boolean) => unknown} */
const finish = (job, aborted = cutShort) => tell({ verb: aborted ? "cancel" : "finish", job });

function limitPopups() {
  // A headless browser has no popup blocker, and a flood of tabs would starve the page that opens them.
  const { userActivation } = navigator;
  let unaskedPopups = 0;
  wrap(globalThis, "open", (native, self, args) =>
    userActivation.isActive || ++unaskedPopups <= 3 ? apply(native, self, args) : null,
  );
}

// Timers and frames. A job is named after its handle, so that cancelling finds it.
/** @type {(schedule: string, clear: string, kind: JobKind, prefix: string) => void} */
const wrapScheduler = (schedule, clear, kind, prefix) => {
  wrap(globalThis, schedule, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const delay = typeof args[1] === "number" || typeof args[1] === "string" ? +args[1] || 0 : 0;
    const key = keyOf(callback);
    args[0] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...given) {
      finish(job);
      if (kind === "interval") tell({ verb: "start", job, kind, delay, key });
      return apply(callback, this, given);
    };
    const handle = apply(native, self, args);
    const job = `${prefix}${handle}`;
    tell({ verb: "start", job, kind, delay, key });
    return handle;
  });
  wrap(globalThis, clear, (native, self, args) => {
    if (typeof args[0] === "number") cancel(`${prefix}${args[0]}`);
    return apply(native, self, args);
  });
};

function hookTimers() {
  wrapScheduler("setTimeout", "clearTimeout", "timer", "t");
  wrapScheduler("setInterval", "clearInterval", "interval", "t");
  wrapScheduler("requestAnimationFrame", "cancelAnimationFrame", "frame", "f");
  wrapScheduler("requestIdleCallback", "cancelIdleCallback", "frame", "i");
}

/**
 * The page gets a promise that settles just after we have been told, and rejects as its own would.
 * @type {(promise: unknown, job: JobId, onSettled?: (value: any, failed: boolean) => unknown) => unknown}
 */
const follow = (promise, job, onSettled) =>
  apply(then, promise, [
    (/** @type {unknown} */ value) => (onSettled?.(value, false), finish(job), value),
    (/** @type {any} */ error) => {
      onSettled?.(error, true);
      // An abort rejects with whatever reason it was given; a real failure is one of these.
      finish(job, error?.name !== "TypeError" && error?.name !== "SyntaxError");
      throw error;
    },
  ]);
/** @type {(owner: any, kind: JobKind, names: string[]) => void} */
const wrapPromises = (owner, kind, names) => {
  for (const name of names) {
    wrap(owner, name, (native, self, args) => follow(apply(native, self, args), start(kind)));
  }
};

function hookPromises() {
  const readers = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
  wrapPromises(Response.prototype, "task", readers);
  wrapPromises(Blob.prototype, "task", readers);
  wrapPromises(/** @type {any} */ (globalThis).Scheduler?.prototype, "task", ["postTask"]);
  wrapPromises(globalThis, "task", ["createImageBitmap"]);
  wrapPromises(globalThis.WebAssembly, "task", ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]);
  if (isSecureContext) {
    wrapPromises(SubtleCrypto.prototype, "task", Object.keys(SubtleCrypto.prototype));
    wrapPromises(Clipboard.prototype, "task", ["read", "readText"]);
    for (const name of ["write", "writeText"]) {
      wrap(Clipboard.prototype, name, (native, self, args) =>
        follow(apply(native, self, args), start("task"), (_, failed) => failed || send(Topic.copied, {})),
      );
    }
    wrapPromises(globalThis.FileSystemFileHandle?.prototype, "task", ["getFile"]);
  }
  wrap(HTMLCanvasElement.prototype, "toBlob", (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    args[0] = (/** @type {Blob | null} */ blob) => (finish(job), callback(blob));
    apply(native, self, args);
    const job = start("task");
  });
}

function hookStreams() {
  wrapPromises(ReadableStreamDefaultReader.prototype, "stream", ["read"]);
  wrapPromises(ReadableStreamBYOBReader.prototype, "stream", ["read"]);
  wrapPromises(ReadableStream.prototype, "stream", ["pipeTo"]);
  // What `for await` calls. Only an iterator leads to its prototype.
  wrapPromises(Object.getPrototypeOf(new ReadableStream()[Symbol.asyncIterator]()), "stream", ["next"]);
}

function hookFetch() {
  wrap(globalThis, "fetch", (native, self, args) => {
    const promise = apply(native, self, args);
    const url = args[0]?.url ?? args[0]?.href ?? args[0];
    const job = start(args[1]?.keepalive ? "beacon" : "request", keyOf(args[1]?.body), typeof url === "string" ? url : "");
    return follow(promise, job, (outcome, failed) => {
      if (failed ? outcome?.name === "TypeError" : outcome.status >= 400) fail(job, failed ? 0 : outcome.status);
    });
  });
}

// Objects that answer with events. Each remembers its latest job.
const [jobs, addresses, peers] = [new WeakMap(), new WeakMap(), new WeakMap()];
/** @type {(target: object) => number} */
const jobOf = (target) => apply(get, jobs, [target]) ?? 0;
/** @type {(target: object, kind: JobKind, key?: string, url?: string) => void} */
const expectAnswer = (target, kind, key, url) => {
  cancel(jobOf(target));
  apply(set, jobs, [target, start(kind, key, url)]);
};
/** @type {(target: EventTarget, type: string) => void} */
const finishOn = (target, type) => listen(target, type, () => finish(jobOf(target)));

function hookXhr() {
  wrapClass("XMLHttpRequest", (request) => {
    listen(request, "readystatechange", () => {
      if (request.readyState !== 4) return;
      if (request.status >= 400) fail(jobOf(request), request.status);
      // An error event follows a status of 0, and must still find its job.
      if (request.status !== 0) finish(jobOf(request));
    });
    listen(request, "error", () => fail(jobOf(request), 0));
    finishOn(request, "loadend");
  });
  // These fire their events before they return: an abort always, and `send` for a synchronous request.
  for (const name of ["abort", "send"]) {
    wrap(XMLHttpRequest.prototype, name, (native, self, args) => {
      cutShort = true;
      try {
        return apply(native, self, args);
      } finally {
        cutShort = false;
      }
    });
  }
  observe(XMLHttpRequest.prototype, "open", (request, args) => {
    cancel(jobOf(request));
    apply(set, addresses, [request, `${args[1]}`]);
  });
  observe(XMLHttpRequest.prototype, "send", (request, args) => {
    // A synchronous request is over by now.
    if (request.readyState !== 4) expectAnswer(request, "request", keyOf(args[0]), apply(get, addresses, [request]));
  });
}

/** An answer may come in parts, and nothing tells which is the last. @type {(target: EventTarget, type: string, kind: JobKind) => void} */
const expectMoreOn = (target, type, kind) =>
  listen(target, type, () => {
    finish(jobOf(target));
    expectAnswer(target, kind);
  });

function hookEventSources() {
  /** The types of event that are followed for each source. */
  const followed = new WeakMap();
  /** @type {(source: EventSource, type: unknown) => void} */
  const followType = (source, type) => {
    const types = apply(get, followed, [source]);
    if (!types || typeof type !== "string" || types[type]) return;
    types[type] = true;
    expectMoreOn(source, type, "event");
  };
  wrapClass("EventSource", (source) => {
    apply(set, followed, [source, { __proto__: null, error: true }]);
    expectAnswer(source, "event");
    followType(source, "open");
    followType(source, "message");
    finishOn(source, "error");
  });
  observe(EventSource.prototype, "close", (source) => cancel(jobOf(source)));
  // Before the page's listener is added, so that ours runs first.
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => (followType(self, args[0]), apply(native, self, args)));
}

function hookMessages() {
  wrapClass("WebSocket", (socket) => {
    expectAnswer(socket, "socket");
    finishOn(socket, "open");
    expectMoreOn(socket, "message", "sequel");
    finishOn(socket, "close");
  });
  observe(WebSocket.prototype, "send", (socket) => expectAnswer(socket, "socket"));
  wrapClass("Worker", (worker) => {
    finishOn(worker, "message");
    finishOn(worker, "error");
  });
  observe(Worker.prototype, "postMessage", (worker) => expectAnswer(worker, "worker"));

  // Frameworks schedule their rendering by posting to themselves.
  wrapClass("MessageChannel", ({ port1, port2 }) => {
    apply(set, peers, [port1, port2]);
    apply(set, peers, [port2, port1]);
    finishOn(port1, "message");
    finishOn(port2, "message");
  });
  observe(MessagePort.prototype, "postMessage", (port) => {
    const peer = apply(get, peers, [port]);
    if (peer) expectAnswer(peer, "message");
  });
}

/** @type {(target: EventTarget, first: string, second: string) => void} */
const awaitEither = (target, first, second) => {
  expectAnswer(target, "task");
  finishOn(target, first);
  finishOn(target, second);
};

function hookStorage() {
  observe(IDBFactory.prototype, "open", (_, __, request) => awaitEither(request, "success", "error"));
  observe(IDBDatabase.prototype, "transaction", (_, __, work) => awaitEither(work, "complete", "abort"));
  for (const name of ["readAsArrayBuffer", "readAsDataURL", "readAsText"]) {
    observe(FileReader.prototype, name, (reader) => awaitEither(reader, "loadend", "abort"));
  }
}

export function hookWork() {
  limitPopups();
  hookTimers();
  hookPromises();
  hookStreams();
  hookFetch();
  hookXhr();
  hookMessages();
  hookEventSources();
  hookStorage();
}
