/** What `_electron.launch` returns, with both processes running in this one. */

import fs from "node:fs";
import { guarded } from "../vitest/index";
import { type Bundle, loadBundle } from "./bundle";
import type { LlmPort } from "./llm_port";
import { startMainProcess } from "./main_process";
import { electronForTest } from "./main_stubs";
import type { Globals } from "./process_scope";
import { MAIN, RENDERER } from "./bundle_recipes";
import { Renderer } from "./renderer";
import { loadAppCss } from "./styles";
import { type DomWindow, HOME_URL } from "./window";

const USER_DATA_FLAG = "--user-data-dir=";

export interface Build {
  main: Bundle<(globals: Globals) => void>;
  renderer: Bundle<(window: DomWindow) => void>;
  css: string;
}

export interface RunningApp {
  electronApp: object;
  renderer: Renderer;
  quit(): Promise<void>;
}

export async function loadBuild(): Promise<Build> {
  const [main, renderer, css] = await Promise.all([
    loadBundle<Build["main"]["start"]>(MAIN),
    loadBundle<Build["renderer"]["start"]>(RENDERER),
    loadAppCss(),
  ]);
  return { main, renderer, css };
}

export async function launch(
  build: Build,
  llm: LlmPort,
  args: string[],
  startsWithMain: boolean,
): Promise<RunningApp> {
  const userDataDir = args
    .find((arg) => arg.startsWith(USER_DATA_FLAG))
    ?.slice(USER_DATA_FLAG.length);
  if (!userDataDir) throw new Error(`The Electron fixture did not pass ${USER_DATA_FLAG}`);

  const renderer = new Renderer(build.renderer, build.css);
  const main = await startMainProcess(build.main, {
    userDataDir,
    startsWithMain,
    reloadWindow: () => renderer.load(HOME_URL),
  });
  llm.forwardTo(main.fakeLlmPort);
  renderer.connect();
  renderer.onLoad = main.finishLoading;

  const electronApp = guarded("electronApp", {
    $dyadUserDataDir: userDataDir,
    $fakeLlmPort: llm.port,
    firstWindow: async () => renderer.page,
    windows: () => [renderer.page],
    async evaluate(run: (electron: object, argument: unknown) => unknown, argument: unknown) {
      await renderer.settle();
      const result = await run(electronForTest(main.electron), argument);
      await renderer.settle();
      return result;
    },
    // The fixture only logs these events, and finds no process to kill.
    on() {},
    process: () => ({}),
  });

  return {
    electronApp,
    renderer,
    async quit() {
      try {
        await renderer.close();
        llm.forwardTo(undefined);
        await main.exit();
        build.main.keepCompiledCode();
        build.renderer.keepCompiledCode();
      } finally {
        // The fixture names a new temporary folder for every launch.
        fs.rmSync(userDataDir, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}
