/** Sets V8's optimising compilers for code that lives as long as one test. */

import { setFlagsFromString } from "node:v8";

import { saveCodeCache } from "./code-cache";

/** By default V8 optimises a page's code just in time for the page to close, and then does so for the next page. */
export function optimiseOnlyHotCode(): void {
  saveCodeCache();
  // The next page needs the same functions.
  setFlagsFromString("--no-flush-bytecode");
  // Or else the shapes of its objects keep a closed page through further collections.
  setFlagsFromString("--retain-maps-for-n-gc=0");
  // Node 20's V8 lacks these flags, and would say so.
  if (Number.parseInt(process.versions.v8) < 12) return;
  setFlagsFromString("--invocation-count-for-maglev=10000");
  setFlagsFromString("--invocation-count-for-turbofan=100000");
  setFlagsFromString("--no-profile-guided-optimization");
}
