import { createRequire } from "node:module";

/**
 * The path of the program in this platform's package, which is an optional dependency.
 * @returns {string | undefined}
 */
export function findBinary() {
  const name = process.platform === "win32" ? "pelorus.exe" : "pelorus";
  try {
    return createRequire(import.meta.url).resolve(`pelorus-${process.platform}-${process.arch}/${name}`);
  } catch {
    return undefined;
  }
}
