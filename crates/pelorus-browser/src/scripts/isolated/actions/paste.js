// Moves text in and out of a field as the clipboard would, and leaves the real clipboard alone.
import { elementOf } from "../dom/ids.js";
import { focusedElement } from "../dom/tree.js";
import { claimTask } from "../settle/work.js";

const LIKE_INPUT = { bubbles: true, cancelable: true, composed: true };

/** Returns whether the page took the event over. @type {(type: string, clipboardData: DataTransfer) => boolean} */
const isHandled = (type, clipboardData) => focusedElement()?.dispatchEvent(new ClipboardEvent(type, { ...LIKE_INPUT, clipboardData })) === false;

/** @type {Calls["pasteText"]} */
export const pasteText = (id, text, isEditor) => {
  const field = elementOf(id);
  claimTask();
  const data = new DataTransfer();
  data.setData("text/plain", text);
  // A plain field gets no `paste`, which some forms forbid.
  if (isEditor && isHandled("paste", data)) return "editor";
  if (!(field instanceof HTMLTextAreaElement && field === focusedElement() && text.includes("\n"))) return "none";
  if (!field.dispatchEvent(new InputEvent("beforeinput", { ...LIKE_INPUT, inputType: "insertFromPaste", data: text }))) return "field";
  return document.execCommand("insertText", false, text) ? "field" : "none";
};

/** @type {Calls["copyText"]} */
export const copyText = () => {
  const data = new DataTransfer();
  return isHandled("copy", data) && data.types.includes("text/plain") ? data.getData("text/plain").toWellFormed() : null;
};
