/** Tunes V8's optimising compilers for code that lives as long as one test. */

import { setFlagsFromString } from "node:v8";

import { saveCodeCache } from "./code-cache";

/** By default V8 optimises a page's code just before the page closes, and repeats that work for the next page. */
export function optimiseOnlyHotCode(): void {
  saveCodeCache();
  // The next page needs the same functions.
  setFlagsFromString("--no-flush-bytecode");
  // Otherwise V8's hidden classes keep a closed page alive through further collections.
  setFlagsFromString("--retain-maps-for-n-gc=0");
  // Node 20's V8 lacks these flags, and would print an error.
  if (Number.parseInt(process.versions.v8) < 12) return;
  setFlagsFromString("--invocation-count-for-maglev=10000");
  setFlagsFromString("--invocation-count-for-turbofan=100000");
  setFlagsFromString("--no-profile-guided-optimization");
}
