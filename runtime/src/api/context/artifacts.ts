/** Screenshots and coverage. A test may ask for them, as an aid to a developer, but not look at them. */

import { existsSync } from "node:fs";

import { approximate } from "../../base/capabilities";
import { unsupported } from "../../base/errors";
import { guarded } from "../unsupported-members";

const WORKER = /playwright(\Wtest)?\Wlib\Wworker\W/;

/** A value that any use hands over. Two stand-ins of any other kind would be equal. */
function opaque(what: string): object {
  const refuse = (): never => unsupported(`Reading ${what}`);
  return new Proxy(
    {},
    {
      get(_, name) {
        if (name === "then") return undefined;
        // `testInfo.attach` passes it on to the reporters.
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
      // A fixture that collects it from every test checks nothing.
      approximate("coverage");
      return [];
    },
  ];
  return {
    // Playwright's own `pause` does nothing without a window either.
    pause: async () => {},
    video: () => null,
    async screenshot({ path = "" } = {}) {
      // Whoever reads the file next would get an earlier run's picture.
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
