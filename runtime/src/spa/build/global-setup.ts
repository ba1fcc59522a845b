/** Starts the app's server once for the run, in a process whose folder and environment are the app's own. */

import { type ChildProcess, fork } from "node:child_process";
import path from "node:path";

import type { TestProject } from "vitest/node";

import { serving, specOf } from "../../browsers/selection";
import { answers } from "../../web/answers";
import { type Started, startWebApp } from "../../web/app";
import { compileCacheVariable } from "../compile-cache";
import { areAlike, runsIn, takenProjects } from "../projects";
import type { RunningApp, Settings } from "../settings";
import { notBuilt, untilBuilt } from "./built";
import { asGlob, builtFile } from "./files";
import type { Reply } from "./main";
import { SetUpProjects } from "./set-up-projects";

// What vitest adds to the environment; a Vite config that saw these would set itself up for unit tests.
const VITEST_VARIABLES = /^(VITEST.*|TEST|NODE_ENV|MODE|DEV|PROD|SSR)$/;
// For the pages' module scripts. Each version of vitest has another setting for its workers' flags.
const WORKER_FLAGS = "--experimental-vm-modules --disable-warning=ExperimentalWarning";

function forkServer(root: string, env: NodeJS.ProcessEnv, ...args: string[]): ChildProcess {
  // Its output goes to stderr, out of the way of reporters.
  return fork(builtFile("server"), args, {
    cwd: root,
    env,
    execArgv: [],
    stdio: ["ignore", 2, 2, "ipc"],
  });
}

async function startViteApp(settings: Settings, child: ChildProcess): Promise<Started> {
  child.send(settings);
  const reply = await new Promise<Reply>((resolve) => {
    child.once("message", resolve);
    child.once("error", ({ message }) => resolve({ error: message }));
    child.once("exit", (code) => resolve({ error: `its process ended with code ${code}` }));
  });
  if ("error" in reply) {
    child.kill();
    throw notBuilt(reply.error);
  }
  return { ...reply, stop: () => child.kill() };
}

/** `migrate` reads the config without running it, so it may have missed a project. */
function warnOfOthers(app: RunningApp, settings: Settings): void {
  const taken = takenProjects(app, settings);
  for (const project of settings.takesAllProjects ? app.projects : []) {
    const { projectName: name } = project;
    if (!serving(app.projects).has(name) && !taken.some((each) => areAlike(each, project)))
      console.warn(
        `No test runs with the options of the Playwright project "${name}". Run migrate again, or list the projects as \`playwright_project\` in migrate.toml.`,
      );
  }
}

/** Tests that share a server's data run no more at once than Playwright would allow. */
async function limitWorkers(root: TestProject, app: RunningApp): Promise<void> {
  const settings = root.getProvidedContext().migrateSettings;
  if (app.server && !(await Promise.all(settings.backends.map(answers))).includes(true)) return;
  const allowed = Math.min(...takenProjects(app, settings).map(({ workers }) => workers));
  for (const { config } of [root.vitest, ...root.vitest.projects]) {
    // Where vitest 3 keeps the limit of its variables.
    const forks = Reflect.get(config, "poolOptions")?.forks ?? {};
    const most = Math.min(allowed, Number(forks.maxForks ?? config.maxWorkers) || allowed);
    Object.assign(config, { minWorkers: 1, maxWorkers: most });
    Object.assign(forks, { minForks: 1, maxForks: most });
  }
}

/** Gives each vitest project its Playwright project, set up. As there, a failure stops only what depends on it. */
async function prepare(root: TestProject, app: RunningApp, setUps: SetUpProjects): Promise<void> {
  const settings = root.getProvidedContext().migrateSettings;
  const taken = takenProjects(app, settings);
  // A broken build is no verdict on a test, so it has to end the run before one starts.
  if (process.env.MIGRATE_VERIFY) await untilBuilt(app);
  if (!settings.playwrightProjects) return setUps.setUp(app.playwright);
  const failures: (Error | undefined)[] = [];
  for (const project of root.vitest.projects) {
    const playwright = taken.find(({ projectName }) => projectName === project.name);
    const { testFiles } = await project.globTestFiles();
    const isOwn = (file: string): boolean =>
      runsIn(project.name, taken, specOf(file, settings.root));
    if (!playwright || !testFiles.some(isOwn)) continue;
    const failure = await setUps.setUp(playwright).then(
      () => undefined,
      (error: Error) => error,
    );
    failures.push(failure);
    project.provide("migrateApp", { ...app, playwright, failedSetUp: failure?.message });
  }
  if (failures.length && failures.every(Boolean)) throw failures[0];
}

/**
 * No test imports the app, so watch mode has to be told about it. In the config, a glob would also go to Vite's
 * watcher, which can then mark `src` as seen before it has scanned it, and never hear of a save.
 */
function rerunOnSave({ vitest }: TestProject, folders: string[]): void {
  for (const folder of new Set(folders.map(asGlob)))
    vitest.config.forceRerunTriggers.push(`${folder}/src/**`, `${folder}/index.html`);
}

export default async function setup(project: TestProject): Promise<(() => Promise<void>) | void> {
  if (!project.isRootProject()) return;
  const settings = project.getProvidedContext().migrateSettings;
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !VITEST_VARIABLES.test(name)),
  );
  if (env.BASE_URL === "/") delete env.BASE_URL;
  let started: Started | undefined;
  let setUps: SetUpProjects | undefined;
  // In watch mode, the next run's process loads its libraries while the user edits.
  let spare: ChildProcess | undefined;
  const start = async (): Promise<Started> => {
    if (settings.hasOwnServer) return startWebApp(settings, env);
    const child = spare?.connected ? spare : forkServer(settings.root, env);
    spare = undefined;
    const app = await startViteApp(settings, child);
    if (project.vitest.config.watch)
      spare = forkServer(settings.root, env, settings.playwrightConfig);
    return app;
  };
  const stop = async (): Promise<void> => {
    const [running, begun] = [started, setUps];
    started = setUps = undefined;
    await Promise.resolve(begun?.tearDown()).finally(running?.stop);
  };
  const restart = async (): Promise<void> => {
    await stop();
    started = await start();
    // A Playwright config often loads a .env file for its specs.
    Object.assign(process.env, started.addedEnv, compileCacheVariable(), {
      NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} ${WORKER_FLAGS}`,
    });
    project.provide("migrateApp", started.app);
    await limitWorkers(project, started.app);
    setUps = new SetUpProjects(settings, started.app, String(project.vite.config.configFile));
    warnOfOthers(started.app, settings);
    await prepare(project, started.app, setUps).catch(async (error: unknown) => {
      await stop();
      throw error;
    });
  };
  await restart();
  const appFolder = path.join(settings.root, settings.appFolder);
  rerunOnSave(project, [appFolder, started?.app.viteRoot ?? appFolder]);
  // An error here would end watch mode, as at each edit that does not compile. The tests fail with it instead.
  project.onTestsRerun(() =>
    restart().catch(({ message }: Error) => {
      for (const each of project.vitest.projects) {
        const { migrateApp } = each.getProvidedContext();
        each.provide("migrateApp", { ...migrateApp, failedSetUp: message });
      }
    }),
  );
  return () => stop().finally(() => spare?.kill());
}
