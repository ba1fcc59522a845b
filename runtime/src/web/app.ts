/** An app with a server of its own: started by Playwright, or running already. */

import { once } from "node:events";
import { connect } from "node:net";
import os from "node:os";

import type { PlaywrightTestConfig } from "@playwright/test";

import { allProjects, projectOf } from "../spa/build/playwright-config";
import type { RunningApp, Settings } from "../spa/settings";
import { startServers } from "./servers";

export interface Started {
  app: RunningApp;
  /** What the Playwright config and its global set-up have added to the environment. */
  addedEnv: Record<string, string | undefined>;
  /** How many files may run at once. */
  workers?: number;
  stop(): unknown;
}

/** Fails before the first test does, and says why. */
async function preflight(baseURL: string, { playwrightConfig }: Settings): Promise<void> {
  const { hostname, port, protocol } = new URL(baseURL);
  const socket = connect(
    Number(port) || (protocol === "https:" ? 443 : 80),
    hostname.replace(/^\[|\]$/g, ""),
  );
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(10_000) });
  } catch (cause) {
    throw new Error(
      `Nothing answers at ${baseURL}. Start the app there, or add a \`webServer\` to ${playwrightConfig}.`,
      { cause },
    );
  } finally {
    socket.destroy();
  }
}

function workersOf({ workers = "50%" }: PlaywrightTestConfig): number {
  const share = (Number.parseInt(String(workers)) / 100) * os.cpus().length;
  return Math.max(1, String(workers).endsWith("%") ? Math.floor(share) : Number(workers));
}

export async function startWebApp(
  settings: Settings & { root: string },
  before: NodeJS.ProcessEnv,
): Promise<Started> {
  const [{ config, env }, stop] = await startServers(settings, { ...before, ...settings.env });
  try {
    const playwright = projectOf(config, settings);
    const projects = allProjects(config, settings);
    for (const { use } of [playwright, ...projects])
      use.baseURL = settings.baseURL || (use.baseURL ?? env.PLAYWRIGHT_TEST_BASE_URL);
    const baseURL = playwright.use.baseURL as string | undefined;
    if (baseURL) await preflight(baseURL, settings);
    const origins = [
      baseURL,
      ...[config.webServer ?? []]
        .flat()
        .map(({ url, port }) => url ?? (port && `http://localhost:${port}`)),
      ...projects.map(({ use }) => use.baseURL),
    ].filter((url) => typeof url === "string");
    const addedEnv = Object.fromEntries(
      Object.entries(env).filter(([name, value]) => before[name] !== value),
    );
    const app = { server: "", origin: origins[0] ?? "", origins, playwright, projects };
    return { app, addedEnv, workers: workersOf(config), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
