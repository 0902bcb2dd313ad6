// Written by the test in bridge/generate.rs. Change the Rust source, and run that test.

type Aim = { "at": Point } | { "covered": Array<number> } | "detached" | "hidden" | "offscreen" | "inert" | "disabled" | "moving";

type AimPurpose = "press" | "hover" | "edit" | "keys" | "locate";

type Choice = { label: string, value: string, disabled: boolean, };

type FailedRequest = { url: string,
/**
 * 0 if there was no answer.
 */
status: number, };

type Field = {
/**
 * For an option, its select.
 */
id: number, kind: FieldKind, readOnly: boolean, disabled: boolean,
/**
 * Whether it may be the way into a code editor, which keeps the text and the selection to itself.
 */
mayBeEditor: boolean, multiple: boolean, hasDatalist: boolean, optionIndex: number | null,
/**
 * The drop-down that the page draws in the place of this select, or for this label.
 */
widget: number | null,
/**
 * Whether such a widget only shows what is chosen in the select.
 */
takesValueItself: boolean, };

type FieldKind = "text" | "number" | "picker" | "select" | "option" | "file" | "other";

type Handle = Element | undefined;

type HitResult = "none" | "hit" | "missed";

type JobKind = "timer" | "interval" | "frame" | "task" | "stream" | "request" | "beacon" | "socket" | "sequel" | "event" | "worker" | "message";

type Pasted = "none" | "field" | "editor";

type Point = { x: number, y: number, };

type PointHit = {
/**
 * Innermost first; none outside the viewport.
 */
elements: Array<number>,
/**
 * If the first is a frame, the same point in that frame's viewport.
 */
inFrame: Point | null,
/**
 * The viewport's size.
 */
width: number, height: number, };

type Rect = { x: number, y: number, width: number, height: number, };

type ScrollPosition = { percent: number, moved: boolean, };

type StepReport = { unfinished: UnfinishedJob | null, failures: Array<FailedRequest>,
/**
 * The texts that showed and are gone again.
 */
vanished: Array<string>,
/**
 * The page has called `window.close()`, which the browser acts on a moment later.
 */
closing: boolean,
/**
 * What the browser tells a person who submits a form with a wrong value in it.
 */
validationMessage: string | null,
/**
 * Whether the page put something on the clipboard.
 */
copied: boolean, };

type SurfaceReport = { surface: { isFile: boolean, media: "none" | "small" | "large" | "live", hasSpinner: boolean,
        hasVacantRoot: boolean, hasEmptySlot: boolean, failedScripts: string[], errorOverlay: string | null },
/**
 * Whether the application's root holds so little that it may be the server's placeholder.
 */
rootMayBeAsServed: boolean, };

type UnfinishedJob = { kind: JobKind, url: string | null, };

type WalkRefusal = { "invalidCss": string } | "tooLarge" | "tooDeep";

type WalkRequest = { scope: WalkScope | null,
/**
 * CSS.
 */
include: string,
/**
 * CSS.
 */
exclude: string, includeClasses: Array<string>, excludeClasses: Array<string>,
/**
 * Elements to report even if they are hidden.
 */
requested: Array<number>,
/**
 * Whether the facts of the JSON form are wanted.
 */
details: boolean,
/**
 * The version of the walk whose rows Rust holds, or 0 if it holds none. Unset for a walk that stands alone.
 */
since: number | null,
/**
 * Whether it may ask for the style sheets of other origins, and not walk yet.
 */
asksForSheets: boolean, mostElements: number, mostLevels: number, };

type WalkScope = string | number;

type WorkFilter = {
/**
 * In milliseconds.
 */
longestTimer: number,
/**
 * The addresses, without their queries, of requests that are known not to end.
 */
longPolls: Array<string>, };

interface Calls {
  /** The facts of the document, as JSON text, which crosses the protocol several times as fast as objects do. */
  readDocument: (request: WalkRequest) => string;
  /** The elements that may have a closed shadow root which came with the markup. */
  takePossibleHosts: () => Array<Handle>;
  /** Gives the texts of the style sheets that the last reading asked for. */
  copySheets: (texts: Array<string | null>) => void;
  /** Writes these refs into the page as attributes. */
  injectRefs: (refs: Array<[number, string]>) => void;
  /** The element itself. */
  elementOf: (id: number) => Handle;
  /** The elements inside this one that have been read. */
  knownIdsWithin: (id: number) => Array<number>;
  /** Makes all work that is under way background. */
  beginStep: () => void;
  /** Waits at most `timeout` ms for the step's work, and tells whether there was any. */
  settle: (timeout: number, filter: WorkFilter, drawFirst: boolean) => Promise<boolean>;
  stepReport: (filter: WorkFilter) => StepReport;
  /** Makes the next tick of each timer part of the step. A page learns by polling that its popup has closed. */
  adoptTimers: () => void;
  /** Whether the document may have changed since it was last read. */
  hasChanged: () => boolean;
  /** The elements that have changed for reasons of their own. */
  backgroundIds: () => Array<number>;
  /** Forgets the texts that have shown during the step. */
  forgetGlimpses: () => void;
  nextTask: () => Promise<void>;
  nextFrame: () => Promise<void>;
  /** Lets a handler's next task or frame run, as it would between a person's keys. */
  yieldToPage: () => Promise<void>;
  /** Scrolls the element into reach, and finds a point on it. Each `attempt` starts with another alignment. */
  aim: (id: number, purpose: AimPurpose, attempt: number) => Promise<Aim>;
  aimThroughFrame: (frame: number, point: Point, purpose: AimPurpose) => Aim;
  /** Swallows a press that misses the element, and tells whether the press will close a field's panel. */
  beginHitCheck: (id: number | null) => boolean;
  endHitCheck: () => HitResult;
  /** Whether the press has begun an HTML5 drag. */
  isDragging: () => boolean;
  /** Whether the target of a drag is of one kind with what is dragged, as the items of a sortable list are. */
  areAlike: (source: number, target: number) => boolean;
  /** While this is set, a script's file picker opens an input's chooser, and drops are watched. */
  setUploading: (isUploading: boolean) => void;
  /** Whether the page has accepted what is being dragged over it. */
  invitesDrop: () => boolean;
  /** Whether the page has looked at the files that were dropped. */
  tookDrop: () => Promise<boolean>;
  describeField: (id: number) => Field | null;
  fieldValue: (id: number) => string | null;
  focusField: (id: number, selectAll: boolean) => boolean;
  /** Pastes over the selection, where that differs from typing the text. */
  pasteText: (id: number, text: string, isEditor: boolean) => Pasted;
  /** The selection of an editor that keeps its text to itself. */
  copyText: () => string | null;
  blurField: (id: number) => void;
  isFocusNearby: (id: number) => boolean;
  setPicker: (id: number, value: string) => boolean;
  sliderValue: (id: number) => Promise<number | null>;
  listOptions: (id: number) => Array<Choice>;
  selectOptions: (id: number, indexes: Array<number>) => void;
  approachSelect: (id: number) => void;
  closeList: (id: number) => void;
  /** The elements in the popup that a widget names as its own. */
  popupIds: (id: number) => Array<number>;
  focusIfClosed: (id: number) => boolean;
  hidesTextNearby: (id: number, text: string) => boolean;
  framesText: (id: number, text: string) => boolean;
  opensDialog: (id: number) => boolean;
  isChosen: (id: number, isShown: boolean) => boolean;
  scrollPast: (id: number, down: boolean) => boolean;
  scrollIntoView: (id: number) => void;
  /** Scrolls the element's box, or the document. `to` is a direction or a percentage. */
  scrollBox: (id: number | null, to: string) => ScrollPosition | null;
  /** Every text that a picture or a PDF could show. */
  listTexts: () => Array<string>;
  /** Covers those of the listed texts that have these indexes, these fields, and every password that shows. */
  coverTexts: (indexes: Array<number>, fields: Array<number>, hideFrames: boolean) => void;
  drawRefs: (refs: Array<[number, string]>, beyondView: boolean) => void;
  /** Takes the covers and the refs away. */
  restoreAfterPicture: () => void;
  /** The box around all of the element, in its document's viewport. */
  boxOf: (id: number) => Rect | null;
  pageWidth: () => number;
  hitTest: (point: Point) => PointHit;
  /** The texts that have nearly the color of their background. */
  faintTexts: () => Array<string>;
  /** The elements whose own text no one can see, although it is rendered. */
  unseenIds: () => Array<number>;
  /** Pictures, spinners and the application's root are looked at only if the page has little text. */
  readSurface: (hasLittleText: boolean) => SurfaceReport;
  /** Whether the application's root still holds what it has in this source of the document. */
  isRootAsServed: (source: string) => boolean;
  /** The links as JSON text. */
  readLinks: () => string;
  /** The status with which the server answers a request for a page, unless the request fails. */
  statusOf: (url: string, timeout: number) => Promise<number | null>;
  /** The origin's storage as JSON text, because CDP limits how deeply a value may nest. */
  readStorage: () => Promise<string>;
  writeStorage: (json: string) => Promise<void>;
  /** Whether one has opened. */
  openBlankPopup: () => boolean;
}
