// Reads and writes one origin's web storage and IndexedDB, in the encoding of Playwright's storageState.

/** @type {Record<string, any>} */
const TYPED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
  ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const CONSTANTS = { null: null, undefined, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
/** @param {string} text */
const toBuffer = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;

// A CryptoKey is written as an empty object with this field, which other readers pass over.
const KEY_FIELD = "$cryptoKey";
/** The keys that are on their way out. @type {Promise<unknown>[]} */
const exporting = [];
/** The keys of the session that is being restored, by their saved form. @type {WeakMap<object, CryptoKey>} */
const imported = new WeakMap();

/** Its `jwk` is filled in later. @param {CryptoKey} key */
const exportKey = (key) => {
  const { name, hash, namedCurve } = /** @type {any} */ (key.algorithm);
  const saved = { algorithm: { name, hash, namedCurve }, usages: key.usages };
  exporting.push(crypto.subtle.exportKey("jwk", key).then((jwk) => Object.assign(saved, { jwk })));
  return saved;
};

/** A transaction can't wait for a key, so all are imported first. @param {string} json */
const parseWithKeys = async (json) => {
  if (!json.includes(KEY_FIELD)) return JSON.parse(json);
  /** @type {any[]} */
  const keys = [];
  const parsed = JSON.parse(json, (name, value) => {
    if (name === KEY_FIELD && value?.jwk) keys.push(value);
    return value;
  });
  for (const key of keys) imported.set(key, await crypto.subtle.importKey("jwk", key.jwk, key.algorithm, true, key.usages));
  return parsed;
};

/** Whether JSON keeps the value as it is. @type {(value: any, seen?: Set<object>) => boolean} */
const isPlain = (value, seen = new Set()) => {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value !== "object") return value === null || typeof value === "string" || typeof value === "boolean";
  const isBare = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isBare && !seen.has(value) && Object.values(value).every((part) => isPlain(part, seen.add(value)));
};

/** @type {(value: any, seen: Map<object, number>) => unknown} */
const encode = (value, seen) => {
  const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
  if (constant) return { v: constant };
  if (typeof value === "bigint") return { bi: `${value}` };
  if (typeof value !== "object") return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  const kind = Object.keys(TYPED_ARRAYS).find((name) => value instanceof TYPED_ARRAYS[name]);
  if (kind) return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
  if (seen.has(value)) return { ref: seen.get(value) };
  const id = seen.size + 1;
  seen.set(value, id);
  // Only a secure context has the class.
  if (isSecureContext && value instanceof CryptoKey && value.extractable) return { o: [], id, [KEY_FIELD]: exportKey(value) };
  // Only the tagged form, which Playwright 1.66 reads, has room for these two.
  if (value instanceof Map) return ["m", ...[...value].flat().map((part) => encode(part, seen))];
  if (value instanceof Set) return ["s", ...[...value].map((item) => encode(item, seen))];
  if (Array.isArray(value)) return { a: Array.from(value, (item) => encode(item, seen)), id };
  return { o: Object.entries(value).map(([k, part]) => ({ k, v: encode(part, seen) })), id };
};

/** A container as newer Playwright writes it: a tag, then its items, or its keys and values in turn. @type {typeof decode} */
const decodeTagged = ([tag, ...codes], seen) => {
  const value = /** @type {any} */ (tag === "a" ? [] : tag === "m" ? new Map() : tag === "s" ? new Set() : {});
  seen.set(seen.size + 1, value);
  const parts = /** @type {any[]} */ (codes.map((/** @type {unknown} */ code) => decode(code, seen)));
  parts.forEach((part, at) => {
    if (tag === "a") value.push(part);
    else if (tag === "s") value.add(part);
    else if (at % 2 === 0 && tag === "m") value.set(part, parts[at + 1]);
    else if (at % 2 === 0 && part !== "__proto__") value[part] = parts[at + 1];
  });
  return value;
};

/** @type {(code: any, seen: Map<number, unknown>) => unknown} */
const decode = (code, seen) => {
  if (typeof code !== "object" || code === null) return code;
  if (Array.isArray(code)) return decodeTagged(code, seen);
  if ("v" in code) return CONSTANTS[code.v];
  if ("bi" in code) return BigInt(code.bi);
  if ("d" in code) return new Date(code.d);
  if ("u" in code) return code.u;
  if ("r" in code) return new RegExp(code.r.p, code.r.f);
  if ("e" in code) return Object.assign(new Error(code.e.m), { name: code.e.n, stack: code.e.s });
  if ("ab" in code) return toBuffer(code.ab.b);
  if ("ta" in code) return new TYPED_ARRAYS[code.ta.k](toBuffer(code.ta.b));
  if ("ref" in code) return seen.get(code.ref);
  const value = /** @type {any} */ (imported.get(code[KEY_FIELD]) ?? ("a" in code ? [] : {}));
  seen.set(code.id, value);
  for (const item of code.a ?? []) value.push(decode(item, seen));
  for (const { k, v } of code.o ?? []) if (k !== "__proto__") value[k] = decode(v, seen);
  return value;
};

/** @type {(field: string, value: unknown) => object} */
const pack = (field, value) => (value !== null && isPlain(value) ? { [field]: value } : { [`${field}Encoded`]: encode(value, new Map()) });
/** @type {(record: any, field: string) => any} */
const unpack = (record, field) => record[field] ?? decode(record[`${field}Encoded`], new Map());

/** @param {string | string[] | null} keyPath */
const keyPathFields = (keyPath) => (keyPath === null ? {} : Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath });

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.addEventListener("blocked", () => reject(new Error("another tab has the database open")));
  });

/** @param {IDBObjectStore} store */
const readStore = async (store) => {
  const indexes = [...store.indexNames].map((name) => store.index(name));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  return {
    name: store.name,
    autoIncrement: store.autoIncrement,
    ...keyPathFields(store.keyPath),
    indexes: indexes.map(({ name, keyPath, multiEntry, unique }) => ({ name, ...keyPathFields(keyPath), multiEntry, unique })),
    records: values.map((value, at) => ({ ...(store.keyPath === null && pack("key", keys[at])), ...pack("value", value) })),
  };
};

/** @param {IDBDatabaseInfo} info */
const readDatabase = async ({ name = "" }) => {
  const database = await resultOf(indexedDB.open(name));
  try {
    const stores = [...database.objectStoreNames].map((store) => readStore(database.transaction(store).objectStore(store)));
    return { name, version: database.version, stores: await Promise.all(stores) };
  } finally {
    database.close();
  }
};

/** @param {any} saved */
const writeDatabase = async ({ name, version, stores }) => {
  await resultOf(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes = [], records = [] } of stores) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
      for (const record of records) store.put(unpack(record, "value"), store.keyPath === null ? unpack(record, "key") : undefined);
    }
  };
  (await resultOf(opening)).close();
};

/** @param {Storage} storage */
const itemsOf = (storage) =>
  Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "")
    .sort()
    .map((name) => ({ name, value: storage.getItem(name) ?? "" }));

// As JSON text both ways, because CDP limits how deeply a value may nest.
/** @type {Calls["readStorage"]} */
export const readStorage = async () => {
  const databases = await Promise.all((await indexedDB.databases()).map(readDatabase));
  await Promise.all(exporting.splice(0));
  return JSON.stringify({ origin, localStorage: itemsOf(localStorage), sessionStorage: itemsOf(sessionStorage), indexedDB: databases });
};

/** @type {Calls["writeStorage"]} */
export const writeStorage = async (json) => {
  const saved = await parseWithKeys(json);
  for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
  for (const { name, value } of saved.sessionStorage ?? []) sessionStorage.setItem(name, value);
  await Promise.all((saved.indexedDB ?? []).map(writeDatabase));
};

/** @type {Calls["openBlankPopup"]} */
export const openBlankPopup = () => open("about:blank") !== null;
