// The types that the scripts share among themselves. Those that they share with Rust are in generated/calls.d.ts.

/** A random prefix for the names of events. Rust passes it to each bundle. */
declare const CHANNEL: string;

/** A timer or a frame is named after its handle, and all other jobs are numbered. */
type JobId = string | number;

/** Tells that a piece of asynchronous work was scheduled. */
interface JobStart {
  verb: "start";
  job: JobId;
  kind: JobKind;
  /** In milliseconds; 0 for all but timers. */
  delay: number;
  /** Tells a repeat from new work: the start of a callback's source, or of a request's body. */
  key: string;
  /** A request's address, as the page wrote it. */
  url?: string;
}

/** A job that finishes runs its callback next. One that is cancelled runs none. A status of 0 is no answer. */
type WorkMessage = JobStart | { verb: "finish" | "cancel"; job: JobId } | { verb: "fail"; job: JobId; status: number };

/** One element, as a walk reports it. `facts.rs` in pelorus-aria explains each part. */
interface Item {
  depth: number;
  id: number;
  tag: string;
  flags: number;
  /** Names and values in turn. */
  attributes: string[];
  extra: Record<string, any> | null;
}
