/** Playwright's table of devices, loaded from the project's own copy when a test first asks. */

import { requireAsPlaywright } from "./config";

export const devices: Record<string, object> = new Proxy(
  {},
  // Importing `@playwright/test` would clash with vitest's `expect`; the `playwright` library does not.
  { get: (_target, name) => requireAsPlaywright()("playwright").devices[name] },
);
