// What a drag needs to know of its target, and whether a page takes the files that are dropped on it.
import { Topic } from "../../messages.js";
import { elementOf } from "../dom/ids.js";
import { getAttribute } from "../dom/natives.js";
import { ancestry } from "../dom/tree.js";
import { nextFrame } from "../settle/event-loop.js";

/** How many levels above its handle an item may be. */
const HANDLE_DEPTH = 3;
/** How many frames the browser gets to deliver a drop. */
const DROP_FRAMES = 30;

/** @param {Element} element */
const kindOf = (element) => [element.localName, element.classList[0], ...["role", "draggable"].map((name) => getAttribute.call(element, name))].join();

/** @type {Calls["areAlike"]} */
export const areAlike = (source, target) => {
  const [held, other] = [elementOf(source), elementOf(target)];
  if (!held || !other) return false;
  const items = ancestry(held).slice(0, HANDLE_DEPTH + 1).filter((part) => !part.contains(other));
  return items.some((item) => kindOf(item) === kindOf(other));
};

/** @type {{ over?: Event, isDropped?: boolean, isRead?: boolean }} */
let files = {};
const onDragOver = (/** @type {Event} */ event) => (files.over = event);
const onDrop = () => (files = { isDropped: true });
// The browser would open a file whose drop nobody cancels.
const keepPage = (/** @type {Event} */ event) => event.preventDefault();
performance.addEventListener(Topic.filesRead, () => (files.isRead = true));

/** @type {Calls["setUploading"]} */
export const setUploading = (isUploading) => {
  files = {};
  performance.dispatchEvent(new CustomEvent(Topic.uploading, { detail: isUploading }));
  const change = isUploading ? addEventListener : removeEventListener;
  change("dragover", onDragOver, true);
  change("drop", onDrop, true);
  change("drop", keepPage);
};

/** @type {Calls["invitesDrop"]} */
export const invitesDrop = () => files.over?.defaultPrevented === true;

/** @type {Calls["tookDrop"]} */
export const tookDrop = async () => {
  for (let frame = 0; frame < DROP_FRAMES && !files.isDropped; frame++) await nextFrame();
  return !!files.isDropped && !!files.isRead;
};
