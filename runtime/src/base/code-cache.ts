/** Node's cache of compiled modules on disk. Node 20 has none. */

import Module from "node:module";

const cache = Module as { enableCompileCache?(): void; flushCompileCache?(): void };

export function useCodeCache(): void {
  // V8's coverage is less exact for cached code.
  if (!process.env.NODE_V8_COVERAGE) cache.enableCompileCache?.();
}

/** Call it before changing a V8 flag: V8 accepts cached code only under the flags that it was saved with. */
export function saveCodeCache(): void {
  cache.flushCompileCache?.();
}
