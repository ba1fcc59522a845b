/** Node's cache of compiled libraries, which Node 20 lacks. Compiling them is much of a short run. */

import nodeModule from "node:module";

const cache = nodeModule as { enableCompileCache?(): unknown; flushCompileCache?(): void };

export async function withCompileCache<T>(load: () => Promise<T>): Promise<T> {
  cache.enableCompileCache?.();
  const loaded = await load();
  // Node would do this on exit, but a worker is killed.
  cache.flushCompileCache?.();
  return loaded;
}
