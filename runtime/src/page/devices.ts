/** Playwright's table of devices, loaded from the project's own copy when a test first asks. */

import { createRequire } from "node:module";
import path from "node:path";
import { config } from "./config";

export const devices: Record<string, object> = new Proxy(
  {},
  {
    get(_target, name) {
      const requireFromProject = createRequire(path.resolve(config.rootDir, "package.json"));
      // The test runner itself would clash with vitest's `expect`; the library under it does not.
      return createRequire(requireFromProject.resolve("@playwright/test"))("playwright").devices[
        name
      ];
    },
  },
);
