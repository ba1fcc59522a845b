/** Screenshots and coverage. A test may request them as debugging aids, but may not read them. */

import { existsSync } from "node:fs";

import { approximate } from "../../base/capabilities";
import { unsupported } from "../../base/errors";
import { guarded } from "../unsupported-members";

const WORKER = /playwright(\Wtest)?\Wlib\Wworker\W/;

/** A placeholder that falls back to the browser on any use. Two plain placeholders would compare equal. */
function opaque(what: string): object {
  const refuse = (): never => unsupported(`Reading ${what}`);
  return new Proxy(
    {},
    {
      get(_, name) {
        if (name === "then") return undefined;
        // Allow Playwright's worker to stringify the value, which `testInfo.attach` sends to the reporters.
        const [, , caller = ""] = (new Error().stack ?? "").split("\n");
        return name === "toString" && WORKER.test(caller) ? () => "" : refuse();
      },
      has: refuse,
      ownKeys: refuse,
      getOwnPropertyDescriptor: refuse,
    },
  );
}

export function artifactMembers(isInFixture: () => boolean): object {
  const [start, stop] = [
    async (): Promise<void> => {},
    async (): Promise<object> => {
      if (!isInFixture()) return opaque("the page's coverage");
      // A fixture that collects coverage from every test is assumed not to assert on it.
      approximate("coverage");
      return [];
    },
  ];
  return {
    // Playwright's own `pause` also does nothing when headless.
    pause: async () => {},
    video: () => null,
    async screenshot({ path = "" } = {}) {
      // No file is written, so later code would read an earlier run's screenshot.
      if (existsSync(path)) unsupported("Replacing a screenshot");
      return opaque("a screenshot");
    },
    coverage: guarded("coverage", {
      startJSCoverage: start,
      stopJSCoverage: stop,
      startCSSCoverage: start,
      stopCSSCoverage: stop,
    }),
  };
}
