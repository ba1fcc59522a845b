/** Gives a worker's specs our `test` and `expect`, however they import Playwright's. */

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

import { locatePlaywright } from "../api/playwright-core";
import { attempt, followAttempts, orders } from "./attempt";
import { hasRealPages } from "./dual-engine-browser";
import { withEngines } from "./fixtures";
import { withEmulatorMatchers } from "./matchers";
import { interceptLoad } from "./module-hooks";
import { warmUpWhenAsked } from "./warm-up";

/** Whether the worker sends the events that `WorkerLink` needs to buffer an attempt. */
function hasEvents(files: string[]): boolean {
  const texts = files.filter(existsSync).map((file) => readFileSync(file, "utf8"));
  return ["testBegin", "testEnd", "done"].every((name) =>
    texts.some((text) => new RegExp(`dispatchEvent\\(["']${name}["']`).test(text)),
  );
}

export function inject(entry: string): void {
  const inPlaywright = (file: string): string => path.join(entry, "../..", file);
  // Every `expect` and `test.expect` comes from the first file, and every `test` from the second.
  const [expectFile, testFile] = ["matchers/expect.js", "index.js"].map(inPlaywright);
  if (!existsSync(expectFile) || !hasEvents([entry, inPlaywright("worker/workerMain.js")])) return;
  locatePlaywright(() => entry);
  warmUpWhenAsked();
  followAttempts(() => (attempt.hasUsedBrowser = hasRealPages()));
  const exports = withEmulatorMatchers(require(expectFile));
  require.cache[expectFile]!.exports = exports;
  interceptLoad(
    (file) => file === testFile && !!orders.emulates,
    (module, run) => {
      run();
      const test = withEngines(module.exports.test);
      if (test)
        module.exports = {
          ...module.exports,
          test,
          ...(module.exports.default && { default: test }),
        };
    },
  );
}
