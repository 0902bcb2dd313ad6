#!/usr/bin/env node
// Runs the program, with the same streams, signals and exit status.
import { spawn } from "node:child_process";
import { constants } from "node:os";

import { findBinary } from "./binary.mjs";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

const binary =
  findBinary() ??
  fail(
    `the package pelorus-${process.platform}-${process.arch} is not installed; ` +
      "install pelorus with its optional dependencies, or build it with cargo if this platform has no package",
  );
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  // On Windows the console tells the child itself, and `kill` would leave it no time to close its browser.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => fail(`could not run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
