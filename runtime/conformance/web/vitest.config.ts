/** Runs the cases that need a server on the built runtime, as the `web` profile does. */

import { mergeConfig } from "vitest/config";

import type * as Runtime from "../../src/spa/vitest";

const built = process.env.RUNTIME_DIST;
const { migratedTests }: typeof Runtime = await import(`${built}/vitest.mjs`);

const settings: Runtime.Settings = {
  include: ["cases/*.spec.ts"],
  supportDir: "dist",
  environment: process.env.CONFORMANCE_DOM === "jsdom" ? "jsdom" : "happy-dom",
  hasOwnServer: true,
  playwrightConfig: "playwright.config.ts",
  playwrightProject: "",
  baseURL: "",
  backends: [`http://localhost:${Number(process.env.PORT) + 1}`],
  aliases: [],
  env: {},
  hasIndexedDB: false,
  appFolder: ".",
  viteConfig: "",
  mode: "",
  serverPlugins: [],
};

export default mergeConfig(migratedTests(settings, import.meta.url), {
  test: { setupFiles: [`${built}/spa.mjs`] },
});
