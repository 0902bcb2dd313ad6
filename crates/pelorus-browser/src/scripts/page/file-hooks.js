// Lets an upload reach a page that asks for files in other ways than by an input.
//
// The protocol can't answer `showOpenFilePicker` or `showDirectoryPicker`. During an upload they open an input's
// chooser, which it can answer, and return handles that read the chosen files. None of them can write.
import { Topic } from "../messages.js";
import { observeReads, receive, send, wrap } from "./hooking.js";

let isUploading = false;

/** @param {{ multiple?: boolean, webkitdirectory?: boolean }} settings @returns {Promise<File[]>} */
const choose = (settings) =>
  new Promise((resolve, reject) => {
    const input = Object.assign(document.createElement("input"), { type: "file" }, settings);
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
    input.click();
  });

/** @param {string} name */
const refuse = (name) => Promise.reject(new DOMException("An uploaded file or folder can only be read.", name));

/** Its members are not enumerable, so that a page can still store it. @type {(prototype: object, members: object) => any} */
function handle(prototype, members) {
  const permission = async (/** @type {{ mode?: string }} */ { mode } = {}) => (mode === "readwrite" ? "denied" : "granted");
  const made = Object.create(prototype);
  /** @type {Record<PropertyKey, unknown>} */
  const all = { queryPermission: permission, requestPermission: permission, isSameEntry: async (/** @type {unknown} */ other) => other === made, ...members };
  for (const key of Reflect.ownKeys(all)) Object.defineProperty(made, key, { value: all[key] });
  return made;
}

/** @param {File} file */
const fileHandle = (file) =>
  handle(FileSystemFileHandle.prototype, { kind: "file", name: file.name, getFile: async () => file, createWritable: () => refuse("NotAllowedError") });

/** The folder that these files share at this depth of their paths. @type {(files: File[], depth: number) => unknown} */
function folderHandle(files, depth) {
  const pathOf = (/** @type {File} */ file) => file.webkitRelativePath.split("/");
  /** @type {Map<string, any>} */
  const children = new Map();
  for (const [name, inside] of Map.groupBy(files, (file) => pathOf(file)[depth + 1])) {
    children.set(name, pathOf(inside[0]).length === depth + 2 ? fileHandle(inside[0]) : folderHandle(inside, depth + 1));
  }
  const child = (/** @type {string} */ kind) => async (/** @type {string} */ name) =>
    children.get(name)?.kind === kind ? children.get(name) : refuse(children.has(name) ? "TypeMismatchError" : "NotFoundError");
  const [entries, keys, values] = [() => children.entries(), () => children.keys(), () => children.values()].map(
    (list) =>
      async function* () {
        yield* list();
      },
  );
  return handle(FileSystemDirectoryHandle.prototype, {
    kind: "directory",
    name: pathOf(files[0])[depth],
    entries,
    keys,
    values,
    [Symbol.asyncIterator]: entries,
    getFileHandle: child("file"),
    getDirectoryHandle: child("directory"),
    removeEntry: () => refuse("NotAllowedError"),
  });
}

export function hookFiles() {
  const { apply } = Reflect;
  receive(Topic.uploading, ({ detail }) => (isUploading = detail));
  wrap(globalThis, "showOpenFilePicker", (native, self, args) =>
    isUploading ? choose({ multiple: !!args[0]?.multiple }).then((files) => files.map(fileHandle)) : apply(native, self, args),
  );
  wrap(globalThis, "showDirectoryPicker", (native, self, args) =>
    isUploading ? choose({ webkitdirectory: true }).then((files) => folderHandle(files, 0)) : apply(native, self, args),
  );
  for (const name of ["files", "items"]) observeReads(DataTransfer.prototype, name, () => isUploading && send(Topic.filesRead, {}));
}
