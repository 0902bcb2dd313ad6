// Changes to the page for a picture: secrets are covered, and refs are drawn.
import { elementOf } from "./dom/ids.js";
import { isPassword } from "./dom/passwords.js";
import { allRoots, matches, parentOf } from "./dom/tree.js";

const TEXT_SECURITY = "-webkit-text-security";

/** What undoes each change. @type {(() => void)[]} */
const undoings = [];
/** The texts that were last listed, each with what covers it. @type {{ text: string, cover: () => void }[]} */
let listed = [];

/** @type {(element: Element, property: string, value: string) => void} */
function restyle(element, property, value) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const [{ style }, before] = [element, element.getAttribute("style")];
  const [earlier, priority] = [style.getPropertyValue(property), style.getPropertyPriority(property)];
  style.setProperty(property, value, "important");
  undoings.push(() => {
    // Through the object, since a content security policy may forbid setting the attribute.
    style.setProperty(property, earlier, priority);
    if (before === null && element.getAttribute("style") === "") element.removeAttribute("style");
  });
}

/** Draws discs in place of an element's own text, in a picture and in a PDF alike. @param {Element | null} element */
function cover(element) {
  if (!element) return;
  // These draw their text in ways that ignore the discs.
  if (!(element instanceof HTMLElement) || element instanceof HTMLOptionElement) {
    return restyle(element.closest("select") ?? element, "visibility", "hidden");
  }
  const plainChildren = [...element.children].filter((child) => getComputedStyle(child).getPropertyValue(TEXT_SECURITY) === "none");
  restyle(element, TEXT_SECURITY, "disc");
  for (const child of plainChildren) restyle(child, TEXT_SECURITY, "none");
}

/** @type {(element: Element, name: string) => void} */
function dropAttribute(element, name) {
  const value = element.getAttribute(name);
  element.removeAttribute(name);
  if (value !== null) undoings.push(() => element.setAttribute(name, value));
}

/** The text of each block, since markup may cut a secret into several nodes. @param {Document | ShadowRoot} root */
function textsOfBlocks(root) {
  /** @type {Map<Element | null, Text[]>} */
  const blocks = new Map();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    let block = parentOf(node);
    if (block && matches(block, "script,style,title")) continue;
    while (block && /^(inline|contents)/.test(getComputedStyle(block).display)) block = parentOf(block);
    blocks.set(block, blocks.get(block) ?? []).get(block)?.push(node);
  }
  return [...blocks.values()].map((nodes) => ({
    text: nodes.map((node) => node.data).join(""),
    cover: () => new Set(nodes.filter((node) => node.data.trim()).map(parentOf)).forEach(cover),
  }));
}

/** What fields hold, and the attributes that a picture or a PDF's links show. @param {Document | ShadowRoot} root */
function textsOfElements(root) {
  const fields = [.../** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("input,textarea"))];
  const attributes = ["href", "placeholder", "alt"].flatMap((name) =>
    [...root.querySelectorAll(`:is(a,input,textarea,img)[${name}]`)].map((element) => ({
      text: element.getAttribute(name) ?? "",
      cover: () => dropAttribute(element, name),
    })),
  );
  return [...fields.map((field) => ({ text: field.value, cover: () => cover(field) })), ...attributes];
}

/** @type {Calls["listTexts"]} */
export const listTexts = () => {
  const { title } = document;
  const hideTitle = () => {
    document.title = "";
    undoings.push(() => (document.title = title));
  };
  listed = [{ text: title, cover: hideTitle }, ...allRoots().flatMap((root) => [...textsOfBlocks(root), ...textsOfElements(root)])];
  return listed.map(({ text }) => text);
};

/** @type {Calls["coverTexts"]} */
export const coverTexts = (indexes, fields, hideFrames) => {
  for (const index of indexes) listed[index]?.cover();
  listed = [];
  for (const id of fields) cover(elementOf(id) ?? null);
  for (const root of allRoots()) {
    // A "show password" button has turned these into plain fields.
    for (const input of root.querySelectorAll("input")) if (input.type !== "password" && isPassword(input)) cover(input);
    for (const frame of hideFrames ? root.querySelectorAll("iframe,frame") : []) restyle(frame, "visibility", "hidden");
  }
};

/** @type {Calls["restoreAfterPicture"]} */
export const restoreAfterPicture = () => undoings.splice(0).reverse().forEach((undo) => undo());

/** @type {Calls["pageWidth"]} */
export const pageWidth = () => document.documentElement?.scrollWidth ?? 0;

/** Draws each ref on its element. @type {Calls["drawRefs"]} */
export const drawRefs = (refs, beyondView) => {
  const marks = document.createElement("div");
  marks.popover = "manual";
  marks.style.cssText = "all: initial; position: absolute; left: 0; top: 0; pointer-events: none";
  const layer = marks.attachShadow({ mode: "closed" });
  for (const [id, ref] of refs) {
    const box = elementOf(id)?.getBoundingClientRect();
    if (!box || box.width === 0 || (!beyondView && (box.bottom < 0 || box.top > innerHeight))) continue;
    const [outline, tag] = [document.createElement("div"), document.createElement("span")];
    outline.style.cssText = `position: absolute; left: ${box.x + scrollX}px; top: ${box.y + scrollY}px; width: ${box.width}px;
      height: ${box.height}px; outline: 1px solid #d1005d`;
    tag.style.cssText = `position: absolute; top: ${box.y < 12 ? 0 : -12}px; padding: 0 2px; background: #d1005d;
      color: white; font: bold 10px/12px monospace`;
    tag.textContent = ref;
    layer.appendChild(outline).append(tag);
  }
  document.documentElement.append(marks);
  // The top layer puts them over a modal dialog too.
  marks.showPopover();
  undoings.push(() => marks.remove());
};
