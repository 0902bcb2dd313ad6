// What the scripts share: `HookKit` in the page's own world, and in the isolated one `pelorus`, which Rust calls into.

/** Made by hook-kit.js. */
interface HookKit {
  listen(target: EventTarget, type: string, listener: (event: any) => void): void;
  /** Puts `call` in the place of a method or setter, if there is one. */
  wrap(owner: any, name: string, call: (native: Function, self: any, args: any[]) => unknown): void;
  /** Calls `after` once a method or setter has returned. */
  observe(owner: any, name: string, after: (self: any, args: any[], result: any) => void): void;
  /** Calls `made` with each new instance, so that its listeners come before any of the page's. */
  wrapClass(name: string, made: (instance: any) => void): void;
  /** Messages from and to the isolated world. */
  hear(topic: string, listener: () => void): void;
  tell(topic: string, detail: string): void;
  show(topic: string, node: Node): void;
}

/** A piece of asynchronous work that a step started. */
interface Job {
  kind: string;
  delay: number;
  /** When to give up on it. */
  until: number;
  url?: string;
  /** Whether it is the step's first request of its kind. */
  isNew: boolean;
}

type Point = { x: number; y: number };
/** What the pointer is aimed for, which decides the checks. */
type Purpose = "press" | "hover" | "edit" | "keys" | "locate";
type Aim = { at: Point } | { covered: number[] } | "detached" | "hidden" | "inert" | "disabled" | "moving";
type FieldKind = "text" | "number" | "picker" | "select" | "option" | "file" | "other";

interface Pelorus {
  channel: string;

  // world.js
  idOf(element: Element): number;
  knownId(element: Element): number | undefined;
  knownIdsWithin(id: number): number[];
  elementOf(id: number): Element | undefined;
  watchRoot(root: ShadowRoot): void;
  shadowOf(host: Element): ShadowRoot | null;
  roots(): (Document | ShadowRoot)[];
  matches(element: Element, selector: string): boolean;
  parentOf(node: Node): Element | null;
  lineage(element: Element | null): Element[];
  focused(): Element | null;
  nextTask(): Promise<void>;
  nextFrame(): Promise<void>;

  // work.js
  /** Rises with each task of the step, and each batch of changes to the DOM. */
  activity: number;
  adoptTimers(): void;
  work: {
    begin(): void;
    inBackground(): boolean;
    /** Counts the running task as the step's own. */
    claimTask(): void;
    /** The step's jobs that are worth waiting for; timers only if set for at most `horizon` ms. */
    unfinished(horizon: number): Job[];
    describe(job: Job): object;
    whenAnyEnds(): Promise<void>;
    takeFailures(): { url: string; status: number }[];
  };

  // changes.js
  observe(root: Document | ShadowRoot): void;
  flushChanges(): void;
  markRead(): void;
  hasChanged(): boolean;
  backgroundIds(): number[];
  forgetGlimpses(): void;
  changes: {
    begin(): void;
    /** When the element last may have been moved by a script or by scrolling. */
    stirredAt(element: Element): number;
    isBackground(element: Element): boolean;
    takeVanished(): string[];
  };

  // settle.js
  beginStep(): void;
  settle(ceiling: number, horizon: number, drawFirst: boolean): Promise<boolean>;
  breathe(): Promise<void>;
  stepReport(horizon: number): object;

  // aim.js
  aim(id: number, purpose: Purpose, attempt: number): Promise<Aim>;
  aimThroughFrame(id: number, point: Point, purpose: Purpose): Aim;
  elementAt(x: number, y: number): Element | null;
  pressReaches(hit: Element | null, element: Element): boolean;
  /** Whether the element, or a label that stands in for it, is drawn with some size. */
  hasFace(element: Element): boolean;

  // guard.js
  guard(id: number | null): boolean;
  dropGuard(): "none" | "hit" | "missed";
  isDragging(): boolean;

  // forms.js
  field(id: number): object | null;
  fieldValue(id: number): string | null;
  focus(id: number, selectAll: boolean): boolean;
  blur(id: number): void;
  sliderValue(id: number): Promise<number | null>;
  isFocusNearby(id: number): boolean;
  setPicker(id: number, value: string): boolean;
  options(id: number): object[];
  closeList(id: number): void;
  selectOptions(id: number, indexes: number[]): void;

  // lists.js
  popupIds(id: number): number[];
  focusIfClosed(id: number): boolean;
  opensDialog(id: number): boolean;
  isChosen(id: number, isShown: boolean): boolean;
  leavesPanel(element: Element): boolean;
  scrollPast(id: number, down: boolean): boolean;

  // view.js
  scrollerOf(element: Element, sideways: boolean): Element | undefined;
  scrollIntoView(id: number): void;
  scroll(id: number | null, to: string): { percent: number; moved: boolean } | null;
  mark(refs: [number, string][]): void;

  // storage.js
  readStorage(): Promise<string>;
  writeStorage(json: string): Promise<void>;
}

declare const pelorus: Pelorus;
