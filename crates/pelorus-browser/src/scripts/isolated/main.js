// Runs in the isolated world of every document, and offers Rust the calls that `bridge/calls.rs` declares.
import { aim, aimThroughFrame, boxOf } from "./actions/aim.js";
import { areAlike, invitesDrop, setUploading, tookDrop } from "./actions/drops.js";
import { approachSelect, blurField, closeList, describeField, fieldValue, focusField, isFocusNearby, listOptions, selectOptions, setPicker, sliderValue } from "./actions/forms.js";
import { beginHitCheck, endHitCheck, isDragging } from "./actions/hit-check.js";
import { focusIfClosed, framesText, hidesTextNearby, isChosen, opensDialog, popupIds, scrollPast } from "./actions/lists.js";
import { copyText, pasteText } from "./actions/paste.js";
import { hitTest } from "./actions/points.js";
import { scrollBox, scrollIntoView } from "./actions/scroll.js";
import { injectRefs } from "./capture/details.js";
import { copySheets } from "./capture/foreign-sheets.js";
import { takePossibleHosts } from "./capture/hosts.js";
import { readDocument } from "./capture/report.js";
import { elementOf, idOf, knownIdsWithin } from "./dom/ids.js";
import { coverTexts, drawRefs, listTexts, pageWidth, restoreAfterPicture } from "./pictures.js";
import { backgroundIds, forgetGlimpses, hasChanged, watchRoot } from "./settle/changes.js";
import { nextFrame, nextTask } from "./settle/event-loop.js";
import { beginStep, settle, stepReport } from "./settle/settle.js";
import { adoptTimers, yieldToPage } from "./settle/work.js";
import { openBlankPopup, readStorage, writeStorage } from "./storage.js";
import { faintTexts } from "./survey/contrast.js";
import { readLinks } from "./survey/links.js";
import { unseenIds } from "./survey/sight.js";
import { isRootAsServed, readSurface, statusOf } from "./survey/surface.js";

/** @type {Calls} */
const calls = {
  adoptTimers,
  aim,
  aimThroughFrame,
  approachSelect,
  areAlike,
  backgroundIds,
  beginHitCheck,
  beginStep,
  blurField,
  boxOf,
  closeList,
  coverTexts,
  copySheets,
  copyText,
  describeField,
  drawRefs,
  elementOf,
  endHitCheck,
  faintTexts,
  fieldValue,
  focusField,
  focusIfClosed,
  forgetGlimpses,
  framesText,
  hasChanged,
  hidesTextNearby,
  hitTest,
  injectRefs,
  invitesDrop,
  isChosen,
  isDragging,
  isFocusNearby,
  isRootAsServed,
  knownIdsWithin,
  listOptions,
  listTexts,
  nextFrame,
  nextTask,
  opensDialog,
  pageWidth,
  pasteText,
  popupIds,
  openBlankPopup,
  readDocument,
  readLinks,
  readStorage,
  readSurface,
  restoreAfterPicture,
  scrollBox,
  scrollIntoView,
  scrollPast,
  selectOptions,
  setPicker,
  settle,
  setUploading,
  sliderValue,
  statusOf,
  stepReport,
  takePossibleHosts,
  tookDrop,
  unseenIds,
  writeStorage,
  yieldToPage,
};

// Rust calls `idOf` and `watchRoot` on remote objects.
// A new document may inherit this world from a blank one. Rust compares `document` to tell.
Object.assign(globalThis, { pelorus: { ...calls, document, idOf, watchRoot } });
