/** Dyad's glue. Its fixtures and page objects run unchanged, over the hybrid harness. */

import { afterAll, afterEach, beforeEach, vi } from "vitest";
import * as runtime from "../vitest/index";
import { optimiseOnlyHotCode } from "../base/jit";
import { importFromCheckout, inCheckout } from "./checkout";
import { takeAppLog, tolerateAppErrors } from "./diagnostics";
import { launch, loadBuild, type RunningApp } from "./electron_app";
import { openLlmPort } from "./llm_port";
import { shortenSetUp } from "./set_up";

export { migratedFrom } from "../vitest/index";

interface PlaywrightConfig {
  testDir: string;
  timeout: number;
  snapshotPathTemplate: string;
}

const QUIT_TIMEOUT_MS = 60_000;

/** Mocks `@playwright/test` and Electron for the test file that is loading. Call it before the file's imports. */
export function standInForPlaywright(): Promise<void> {
  return standIn(false);
}

/** The same, but runs `main.ts` at each launch. A separate function, as an older runtime would ignore an option. */
export function standInAndRunMain(): Promise<void> {
  return standIn(true);
}

async function standIn(startsWithMain: boolean): Promise<void> {
  optimiseOnlyHotCode();
  const [build, llm] = await Promise.all([loadBuild(), openLlmPort()]);
  let app: RunningApp | undefined;

  function runningApp(): RunningApp {
    if (!app) throw new Error("Dyad has not been launched");
    return app;
  }

  vi.doMock("@playwright/test", () => runtime);
  vi.doMock("playwright", () => ({
    _electron: {
      async launch({ args }: { args: string[] }) {
        if (app) runtime.unsupported("launching Electron a second time");
        app = await launch(build, llm, args, startsWithMain);
        return app.electronApp;
      },
    },
  }));
  vi.doMock("electron-playwright-helpers", async (importOriginal) => ({
    ...(await importOriginal<object>()),
    findLatestBuild: () => "",
    parseElectronApp: () => ({ main: "", executable: "dyad-has-no-process-here" }),
  }));
  vi.doMock(inCheckout("e2e-tests/helpers/test-ports.ts"), async (importOriginal) => ({
    ...(await importOriginal<object>()),
    // The fixture adds the worker's index.
    FAKE_LLM_BASE_PORT: llm.port - (Number(process.env.VITEST_POOL_ID ?? 1) - 1),
  }));

  const config = await importFromCheckout<{ default: PlaywrightConfig }>("playwright.config.ts");
  const { testDir, timeout, snapshotPathTemplate } = config.default;
  runtime.configure({
    testDir,
    // Every wait has its own timeout. The test's timeout uses the wall clock, so allow for a busy machine.
    timeout: 4 * timeout,
    snapshotPathTemplate,
    overrides: {
      // There are no pixels; the runtime prints the page's accessibility tree instead.
      // oxlint-disable-next-line no-empty-pattern
      attachScreenshotsToReport: async ({}, use) => {
        await use(undefined);
        // Checked here because every test has this fixture, and can still fail during its teardown.
        app?.renderer.stubs.finish();
      },
    },
  });

  const pageObjects = await importFromCheckout<{ PageObject: { prototype: object } }>(
    "e2e-tests/helpers/page-objects/index.ts",
  );
  shortenSetUp(pageObjects.PageObject.prototype, () => runningApp().renderer);

  // For the whole file: what an app left unfinished can still fail after its test.
  afterAll(tolerateAppErrors());

  async function quit(): Promise<void> {
    const finished = app;
    app = undefined;
    await finished?.quit();
  }

  // The harness's own hook comes next, and would print hundreds of lines from the top of the page.
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    await quit();
    globalThis.document?.body?.replaceChildren();
  }, QUIT_TIMEOUT_MS);

  beforeEach(({ onTestFinished, task }) => {
    takeAppLog();
    onTestFinished(async () => {
      // Not through the console: the project drops any output that matches its noise patterns.
      if (task.result?.state === "fail") process.stderr.write(`Dyad's log:\n${takeAppLog()}\n`);
      await quit();
    }, QUIT_TIMEOUT_MS);
  });
}
