// Puts the program in the place of its launcher, since Node.js takes longer to start than most commands take to run.
// Only npm's links outside Windows can run either kind of file. Wherever this is not done, the launcher stays.
import { linkSync, renameSync } from "node:fs";

import { findBinary } from "./binary.mjs";

const binary = findBinary();
if (binary && process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  const draft = new URL("pelorus.new", import.meta.url);
  try {
    linkSync(binary, draft);
    renameSync(draft, new URL("pelorus.mjs", import.meta.url));
  } catch {
    // Some file systems have no hard links.
  }
}
