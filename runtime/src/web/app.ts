/** An app with a server of its own: started by Playwright, or running already. */

import { allProjects, projectOf } from "../spa/build/playwright-config";
import type { RunningApp, Settings } from "../spa/settings";
import { reach } from "./answers";
import { startServers } from "./servers";

export interface Started {
  app: RunningApp;
  /** What the Playwright config and its global set-up have added to the environment. */
  addedEnv: Record<string, string | undefined>;
  stop(): unknown;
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
    if (baseURL)
      await reach(baseURL).catch((cause: unknown) => {
        throw new Error(
          `Nothing answers at ${baseURL}. Start the app there, or add a \`webServer\` to ${settings.playwrightConfig}.`,
          { cause },
        );
      });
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
    return { app, addedEnv, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
