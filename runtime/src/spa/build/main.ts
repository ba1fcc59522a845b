/** The process that serves the app. It is sent the settings, and replies once it listens. */

import { createRequire } from "node:module";
import path from "node:path";

import { withCompileCache } from "../compile-cache";
import type { RunningApp, Settings } from "../settings";
import { serveApp } from "./app-server";
import { readPlaywrightConfig } from "./playwright-config";

export type Reply =
  | { app: RunningApp; addedEnv: Record<string, string | undefined> }
  | { error: string };

const VITE_DEFAULT_URL = "http://localhost:5173";

async function main(settings: Settings & { root: string }): Promise<Reply> {
  const vite = await import("vite");
  const before = { ...process.env };
  const { project, projects, serverEnv, serverURL, waitsForFrontPage } = await readPlaywrightConfig(
    vite,
    settings,
  );
  const addedEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name, value]) => before[name] !== value),
  );

  const NODE_ENV = settings.mode === "production" ? "production" : "development";
  Object.assign(process.env, { NODE_ENV }, serverEnv, settings.env);
  process.chdir(path.join(settings.root, settings.appFolder));
  const served = await serveApp(vite, settings, waitsForFrontPage);

  for (const { use } of [project, ...projects])
    use.baseURL = settings.baseURL || (use.baseURL ?? serverURL);
  const { origin } = new URL(String(project.use.baseURL ?? VITE_DEFAULT_URL));
  return { app: { ...served, origin, playwright: project, projects }, addedEnv };
}

/** A process that is started ahead of its run is given the Playwright config. `main` reports any failure. */
async function loadAhead(playwrightConfig = ""): Promise<void> {
  await import("vite");
  if (playwrightConfig) createRequire(path.resolve(playwrightConfig))("@playwright/test");
}

withCompileCache(() => loadAhead(process.argv[2])).catch(() => {});
process.once("disconnect", () => process.exit());
// Leaving through `exit` lets plugins stop what they have started.
process.once("SIGTERM", () => process.exit());
process.once("message", (settings: Settings & { root: string }) => {
  void main(settings)
    .catch(
      (error: unknown): Reply => ({
        error: error instanceof Error ? error.message : String(error),
      }),
    )
    .then((reply) => process.send?.(reply));
});
