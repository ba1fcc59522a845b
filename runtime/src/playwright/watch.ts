/** Playwright's side of `migrate exec --watch`. migrator/web/watch.py is the other side. */

import { existsSync } from "node:fs";
import path from "node:path";

import { sharedJob } from "./job";

const POLL_MS = 10;
/** These modules read no project files as they load. Each version has some of them. */
const SLOW_TO_LOAD = ["lib/program.js", "lib/transform/babelBundle.js"];

/** Loads Playwright, and goes on at the next save. */
export function afterNextSave(runnerFolder: string | undefined, run: () => void): void {
  const files = runnerFolder ? SLOW_TO_LOAD.map((file) => path.join(runnerFolder, file)) : [];
  for (const file of files.filter(existsSync)) require(file);
  const timer = setInterval(() => {
    try {
      const { waitsFor } = sharedJob();
      if (waitsFor) return void process.kill(waitsFor, 0);
    } catch {
      // `migrate` has gone.
      process.exit();
    }
    clearInterval(timer);
    run();
  }, POLL_MS);
}

/** Narrows the run to these specs, unless the command names files of its own. */
export function selectSpecs(specs: string[]): void {
  const words = process.argv.slice(2);
  const isValue = (at: number): boolean => /^-[^=]*$/.test(words[at - 1]);
  if (words.some((word, at) => at > 0 && !word.startsWith("-") && !isValue(at))) return;
  // Playwright takes each as a regular expression.
  const patterns = specs.map((spec) => `${spec.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`);
  if (specs.length) process.argv.splice(3, 0, ...patterns, "--pass-with-no-tests");
}
