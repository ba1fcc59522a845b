/** Node's cache of compiled libraries, which Node 20 lacks. Compiling them is much of a short run. */

import nodeModule from "node:module";

const cache = nodeModule as {
  enableCompileCache?(): { directory?: string };
  flushCompileCache?(): void;
};

/** With this in its environment, a worker has the cache for vitest's code and ours too. */
export function compileCacheVariable(): Record<string, string> {
  const directory = process.env.NODE_COMPILE_CACHE ?? cache.enableCompileCache?.().directory;
  return directory ? { NODE_COMPILE_CACHE: directory } : {};
}

export async function withCompileCache<T>(load: () => Promise<T>): Promise<T> {
  cache.enableCompileCache?.();
  const loaded = await load();
  // Node would do this on exit, but a worker is killed.
  cache.flushCompileCache?.();
  return loaded;
}
