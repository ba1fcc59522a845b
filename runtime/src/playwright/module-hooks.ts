/** Notices Playwright's own modules as Node loads them. */

import Module from "node:module";

type Loader = (module: NodeJS.Module, file: string) => unknown;

/** `around` gets each CommonJS file that matches, and a function that runs it. */
export function interceptLoad(
  matches: (file: string) => boolean,
  around: (module: NodeJS.Module, run: () => void) => void,
): void {
  const loaders: Record<string, Loader> = Reflect.get(Module, "_extensions");
  const load = loaders[".js"];
  loaders[".js"] = (module, file) =>
    matches(file) ? around(module, () => load(module, file)) : load(module, file);
}
