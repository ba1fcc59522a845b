/** The globals of one launch of the main process, so that nothing of it outlives its test. */

import childProcess from "node:child_process";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { inCheckout } from "./checkout";
import { appConsole } from "./diagnostics";
import { refuseInstall, workerThreads } from "./main_stubs";
import { guardedFetch } from "./network";
import { BUILD_DIRECTORY, type MAIN_SCOPE } from "./bundle_recipes";
import { reportStub } from "./stubs";

const requireFromApp = createRequire(inCheckout("package.json"));
const requireFromServer = createRequire(inCheckout("testing/fake-llm-server/package.json"));
/** Installs and serves nothing, but prints a URL: the app delays git operations until it sees one. */
const IDLE_DEV_SERVER = 'console.log("http://localhost:9/"); process.stdin.resume()';

export type Globals = Record<(typeof MAIN_SCOPE)[number], unknown>;

export interface ProcessScope {
  globals: Globals & { module: { exports: unknown } };
  env: NodeJS.ProcessEnv;
  /** Stops the timers and the child processes that the app left running. */
  exit(): void;
}

function requireTypeScript(file: string): unknown {
  const esbuild: typeof import("esbuild") = requireFromApp("esbuild");
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [file],
    bundle: true,
    write: false,
    platform: "node",
  });
  const loaded = { exports: {} };
  new Function("module", "require", outputFiles[0]?.text ?? "")(loaded, requireFromServer);
  return loaded.exports;
}

export function createProcessScope(modules: Record<string, unknown>): ProcessScope {
  const timers = new Set<NodeJS.Timeout>();
  const children = new Set<childProcess.ChildProcess>();
  let exited = false;

  const tracked = <Start extends (...args: never[]) => NodeJS.Timeout>(start: Start) =>
    Object.assign((...args: Parameters<Start>) => {
      const timer = start(...args);
      if (exited) clearTimeout(timer);
      else timers.add(timer);
      return timer;
    }, start);

  const spawn = (...args: Parameters<typeof childProcess.spawn>) => {
    refuseInstall(args[0], args[1]);
    const child = childProcess.spawn(...args);
    children.add(child);
    return child;
  };
  const processes = { ...childProcess, spawn };
  const provided: Record<string, unknown> = {
    ...modules,
    child_process: processes,
    "node:child_process": processes,
    worker_threads: workerThreads,
    "node:worker_threads": workerThreads,
    "node-pty": {
      spawn(command: string, args: unknown, options: unknown): unknown {
        refuseInstall(command, args);
        return requireFromApp("node-pty").spawn(command, args, options);
      },
    },
    "migrated:stubs": reportStub,
    "migrated:dev-server": {
      ...childProcess,
      spawn: () => spawn(process.execPath, ["-e", IDLE_DEV_SERVER], {}),
    },
  };
  const load = (id: string): unknown => {
    if (id in provided) return provided[id];
    if (id.endsWith(".ts")) return requireTypeScript(id);
    return id.startsWith("git-http-mock-server") ? requireFromServer(id) : requireFromApp(id);
  };

  const env = { ...process.env };
  const ownProcess: NodeJS.Process = Object.create(process, {
    env: { value: env },
    versions: { value: { ...process.versions, electron: "0.0.0" } },
  });
  // Separate listeners, or each launch would add listeners to vitest's worker process.
  Object.assign(ownProcess, new EventEmitter());

  return {
    env,
    globals: {
      module: { exports: {} },
      require: Object.assign(load, { resolve: requireFromApp.resolve, cache: {} }),
      __dirname: BUILD_DIRECTORY,
      process: ownProcess,
      console: appConsole("main"),
      fetch: guardedFetch,
      setTimeout: tracked(setTimeout),
      setInterval: tracked(setInterval),
      window: undefined,
      document: undefined,
    },
    exit() {
      exited = true;
      for (const timer of timers) clearTimeout(timer);
      for (const child of children) child.kill();
    },
  };
}
