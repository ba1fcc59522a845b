/** A worker that starts beside Playwright's runner, and loads the emulator while the runner waits for the server. */

import { type ChildProcess, fork, type ForkOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";

import { EMULATOR_FLAGS, type Orders, OURS } from "./protocol";

interface Spare {
  child: ChildProcess;
  entry: string;
  /** What the worker was started with, apart from its variables. */
  settings: object;
  env: NodeJS.ProcessEnv;
  /** The messages that the worker sent before the runner took it. */
  messages: unknown[];
}

/** The preload and the reporter are separate scripts of one process. */
const SPARE = Symbol.for("migrate.spareWorker");
const ENTRIES = ["lib/worker/workerProcessEntry.js", "lib/common/process.js"];
const STDIO = ["ignore", "pipe", "pipe", "ipc"] as const;
/** Node, its libraries or Playwright may have read these as the worker started. */
const READ_AT_START =
  /^(NODE_(?!ENV$)|UV_|LANG|LC_|ICU_|(OPEN)?SSL_|LD_|DYLD_|DEBUG|.*COLOR|PW|PLAYWRIGHT_|npm_config_playwright|HOME$|XDG_|TMP|TEMP|.*_PROXY$)/i;
/** Playwright's runner sets these itself, for later. */
const READ_LATER = /^(PLAYWRIGHT_TEST(_BASE_URL)?|PW_TS_ESM_ON|PW_TEST_SOURCE_TRANSFORM(_SCOPE)?)$/;

/** Whether the team has its own preloads, which may read anything as a worker starts. */
export const hasPreloads = (): boolean =>
  /(^|\s)(-r|--require|--import|--(experimental-)?loader|--env-file)\b/.test(
    [process.env.NODE_OPTIONS, ...process.execArgv].join(" "),
  );

const settingsOf = (execArgv: unknown, stdio: unknown): object => ({
  execArgv,
  stdio,
  cwd: process.cwd(),
  umask: process.umask(),
});

function keepRunnerAlive(child: ChildProcess, isKept: boolean): void {
  for (const handle of [child, child.channel, child.stdout as Socket, child.stderr as Socket])
    handle?.[isKept ? "ref" : "unref"]();
}

/** The folder of the package that has the runner. Before 1.38 that was `@playwright/test`. */
export function runnerPackage(cli: string): string | undefined {
  const folders = createRequire(cli).resolve.paths("playwright") ?? [];
  return [path.dirname(cli), ...folders.map((folder) => path.join(folder, "playwright"))].find(
    (folder) => ENTRIES.some((entry) => existsSync(path.join(folder, entry))),
  );
}

/** `env` is what the runner's workers are expected to get. */
export function startSpareWorker(folder: string, env: NodeJS.ProcessEnv): void {
  const entry = require.resolve(ENTRIES.map((each) => path.join(folder, each)).find(existsSync)!);
  const execArgv = [...process.execArgv, ...EMULATOR_FLAGS];
  env = { DEBUG_COLORS: "1", ...env, FORCE_COLOR: "1" };
  const child = fork(entry, { env, execArgv, stdio: [...STDIO] });
  const spare: Spare = { child, entry, env, settings: settingsOf(execArgv, STDIO), messages: [] };
  child.on("error", () => {}).on("message", (message) => spare.messages.push(message));
  child.send({ method: OURS, params: { warmsUp: true } satisfies Orders });
  keepRunnerAlive(child, false);
  Reflect.set(globalThis, SPARE, spare);
  process.on("exit", discardSpareWorker);
}

export function discardSpareWorker(): void {
  (Reflect.get(globalThis, SPARE) as Spare | undefined)?.child.kill("SIGKILL");
  Reflect.deleteProperty(globalThis, SPARE);
}

/** The spare worker, if it matches the worker that `fork` would now start. */
export function takeSpareWorker(entry: string, options: ForkOptions): ChildProcess | undefined {
  const spare: Spare | undefined = Reflect.get(globalThis, SPARE);
  if (!spare) return undefined;
  const { child, messages } = spare;
  const { env = {}, execArgv, stdio } = options;
  const changed = Object.keys({ ...spare.env, ...env }).filter(
    (name) => spare.env[name] !== env[name],
  );
  const fits =
    child.connected &&
    entry === spare.entry &&
    isDeepStrictEqual(settingsOf(execArgv, stdio), spare.settings) &&
    changed.every((name) => READ_LATER.test(name) || !(hasPreloads() || READ_AT_START.test(name)));
  if (!fits) return void discardSpareWorker();
  Reflect.deleteProperty(globalThis, SPARE);
  const variables = Object.fromEntries(changed.map((name) => [name, env[name] ?? null]));
  child.send({ method: OURS, params: { variables } satisfies Orders });
  keepRunnerAlive(child.removeAllListeners("message"), true);
  // The runner listens once `fork` has returned.
  process.nextTick(() => messages.forEach((message) => child.emit("message", message)));
  return child;
}
