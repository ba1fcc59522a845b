/** Loads the Playwright config afresh for each run, so that its options stay the only copy. */

import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";
import type * as Vite from "vite";

import type { PlaywrightProject, Settings } from "../settings";

interface Loaded {
  project: PlaywrightProject;
  /** The environment and the address of the config's web server. */
  serverEnv: Record<string, string>;
  serverURL?: string;
}

export async function readPlaywrightConfig(
  vite: typeof Vite,
  settings: Settings & { root: string },
): Promise<Loaded> {
  const { root, playwrightConfig, playwrightProject } = settings;
  const file = playwrightConfig && path.join(root, playwrightConfig);
  const loaded = file
    ? await vite.loadConfigFromFile({ command: "serve", mode: "test" }, file, root, "silent")
    : null;
  const config = (loaded?.config ?? {}) as PlaywrightTestConfig;

  const projects = config.projects ?? [{}];
  const own = playwrightProject
    ? projects.find(({ name }) => name === playwrightProject)
    : projects[0];
  if (!own)
    throw new Error(
      `${playwrightConfig} has no project named "${playwrightProject}"; run migrate again`,
    );
  const {
    testDir = ".",
    snapshotDir,
    snapshotPathTemplate,
    timeout,
    expect,
  } = { ...config, ...own };
  const folder = file ? path.dirname(file) : root;
  const use = { ...config.use, ...own.use };
  if (typeof use.storageState === "string")
    use.storageState = path.resolve(folder, use.storageState);

  const servers = [config.webServer ?? []].flat();
  const port = servers.length === 1 && servers[0]?.port;
  const servesApp = ({ url, port: its }: (typeof servers)[number]): boolean =>
    servers.length === 1 || !!use.baseURL?.includes(`:${its ?? (url && new URL(url).port)}`);
  return {
    project: {
      projectName: own.name ?? "",
      configDir: folder,
      testDir: path.resolve(folder, testDir),
      snapshotDir: snapshotDir && path.resolve(folder, snapshotDir),
      snapshotPathTemplate,
      ariaSnapshotPathTemplate: expect?.toMatchAriaSnapshot?.pathTemplate,
      timeout,
      expectTimeout: expect?.timeout,
      toPass: expect?.toPass,
      use,
    },
    serverEnv: servers.find(servesApp)?.env ?? {},
    serverURL: port ? `http://localhost:${port}` : undefined,
  };
}
