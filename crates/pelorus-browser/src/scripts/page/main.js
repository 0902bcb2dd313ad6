// Runs in the page's own world, before its scripts.
import { hookElements } from "./element-hooks.js";
import { hookFiles } from "./file-hooks.js";
import { claimWindow } from "./hooking.js";
import { hookStyles } from "./style-hooks.js";
import { hookWork } from "./work-hooks.js";

if (claimWindow()) {
  hookWork();
  hookElements();
  hookFiles();
  hookStyles();
}
