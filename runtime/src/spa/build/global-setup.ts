/** Starts the app's server once for the run, in a process whose folder and environment are the app's own. */

import { type ChildProcess, fork } from "node:child_process";

import { build } from "esbuild";
import type { TestProject } from "vitest/node";

import type { RunningApp, Settings } from "../settings";
import { BUILT_FOLDER, builtFile } from "./files";
import type { Reply } from "./main";

// What vitest adds to the environment; a Vite config that saw these would set itself up for unit tests.
const VITEST_VARIABLES = /^(VITEST.*|TEST|NODE_ENV|MODE|DEV|PROD|SSR)$/;

async function interceptorsScript(root: string): Promise<string> {
  const contents = `export { FetchInterceptor } from "@mswjs/interceptors/fetch";
    export { XMLHttpRequestInterceptor } from "@mswjs/interceptors/XMLHttpRequest";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    write: false,
    globalName: "interceptors",
  });
  return outputFiles[0]?.text ?? "";
}

async function start(settings: Settings & { root: string }): Promise<[ChildProcess, RunningApp]> {
  const interceptors = await interceptorsScript(BUILT_FOLDER);
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !VITEST_VARIABLES.test(name)),
  );
  if (env.BASE_URL === "/") delete env.BASE_URL;
  // Its output goes to stderr, out of the way of reporters.
  const child = fork(builtFile("server"), {
    cwd: settings.root,
    env,
    execArgv: [],
    stdio: ["ignore", 2, 2, "ipc"],
  });
  child.send(settings);
  const reply = await new Promise<Reply>((resolve) => {
    child.once("message", resolve);
    child.once("error", ({ message }) => resolve({ error: message }));
    child.once("exit", (code) => resolve({ error: `its process ended with code ${code}` }));
  });
  if ("error" in reply) {
    child.kill();
    throw new Error(`The app could not be built for the migrated tests: ${reply.error}`);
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
    [child, app] = await start(settings);
    project.provide("migrateApp", app);
  };
  await restart();
  project.onTestsRerun(restart);
  return () => void child?.kill();
}
