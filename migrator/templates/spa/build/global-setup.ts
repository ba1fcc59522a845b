/** Starts the app's server once for the run, in a process whose folder and environment are the app's own. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

import { build } from "esbuild";
import type { TestProject } from "vitest/node";

import type { RunningApp, Settings } from "../settings";
import type { Reply } from "./main";

// What vitest adds to the environment; a Vite config that saw these would set itself up for unit tests.
const VITEST_VARIABLES = /^(VITEST.*|TEST|NODE_ENV|MODE|DEV|PROD|SSR)$/;

async function script(
  root: string,
  contents: string,
  platform: "node" | "browser",
): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    write: false,
    platform,
    ...(platform === "node"
      ? { packages: "external" }
      : { format: "iife", globalName: "interceptors" }),
  });
  return outputFiles[0]?.text ?? "";
}

async function start(settings: Settings & { root: string }): Promise<[ChildProcess, RunningApp]> {
  const { root, supportDir } = settings;
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !VITEST_VARIABLES.test(name)),
  );
  if (env.BASE_URL === "/") delete env.BASE_URL;
  // Its output goes to stderr, out of the way of reporters.
  const child = spawn(process.execPath, ["-"], { cwd: root, env, stdio: ["pipe", 2, 2, "ipc"] });
  child.stdin?.end(
    await script(root, `import ${JSON.stringify(`./${supportDir}/spa/build/main.ts`)};`, "node"),
  );
  child.send(settings);
  const ended = once(child, "exit").then(([code]): Reply[] => [
    { error: `its process ended with code ${code}` },
  ]);
  const [[reply], interceptors] = await Promise.all([
    Promise.race([once(child, "message") as Promise<Reply[]>, ended]),
    script(
      root,
      `export { FetchInterceptor } from "@mswjs/interceptors/fetch";
       export { XMLHttpRequestInterceptor } from "@mswjs/interceptors/XMLHttpRequest";`,
      "browser",
    ),
  ]).catch((error: unknown) => {
    child.kill();
    throw error;
  });
  if (!reply || "error" in reply) {
    child.kill();
    throw new Error(`The app could not be built for the migrated tests: ${reply?.error}`);
  }
  // A Playwright config often loads a .env file for its specs.
  Object.assign(process.env, reply.addedEnv);
  return [child, { ...reply.app, interceptors }];
}

export default async function setup(project: TestProject): Promise<() => void> {
  const settings = project.getProvidedContext().migrateSettings;
  let child: ChildProcess | undefined;
  const restart = async (): Promise<void> => {
    child?.kill();
    let app: RunningApp;
    [child, app] = await start({ ...settings, root: path.resolve(settings.root) });
    project.provide("migrateApp", app);
  };
  await restart();
  project.onTestsRerun(restart);
  return () => void child?.kill();
}
