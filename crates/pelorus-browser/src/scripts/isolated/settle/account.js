// This document's account of work. `work.js` feeds it, and `changes.js` asks it whose a change is.
import { WorkAccount } from "./work-account.js";

export const account = new WorkAccount(() => performance.now());
