/** Which uses of a stub fail a test, and which do not. */

import { once } from "node:events";
import { createRequire } from "node:module";
import path from "node:path";
import { buildSync } from "esbuild";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import * as main from "../../src/dyad/main_stubs";
import { createProcessScope } from "../../src/dyad/process_scope";
import { RENDERER_STUBS, watchStubs } from "../../src/dyad/renderer_stubs";
import { closeWindow, HOME_URL, openWindow } from "../../src/dyad/window";
import * as runtime from "../../src/vitest/index";
import { setCurrentTest } from "../../src/vitest/current-test";

const REPOSITORY = path.resolve(import.meta.dirname, "../../..");
const errors: Error[] = [];
const reported = () => errors.map(({ message }) => /\(([\w-]+)\)/.exec(message)?.[1]);

beforeEach(() => {
  errors.length = 0;
  setCurrentTest({ info: { errors, recordError: (error) => errors.push(error) } } as never);
});
afterEach(() => setCurrentTest(undefined));

function load(module: string) {
  const { source } = RENDERER_STUBS.find((each) => new RegExp(each.module).test(module));
  const [{ text }] = buildSync({
    stdin: { contents: source },
    format: "cjs",
    write: false,
  }).outputFiles;
  const loaded = { exports: {} as any };
  new Function("module", "require", text)(loaded, createRequire(import.meta.url));
  return loaded.exports;
}

describe("with the editor, the terminal and the preview on the page", () => {
  const hidden = (locator) => runtime.expect(locator).toBeHidden({ timeout: 50 });

  it.each<[string, (page: runtime.Page) => unknown, string?]>([
    ["a click beside them", (page) => page.getByText("Save").click()],
    ["an absent part of the app", (page) => hidden(page.getByTestId("dialog"))],
    ["an absent text", (page) => hidden(page.getByText("Saved."))],
    ["an attribute of their panel", (page) => page.locator("main").getAttribute("id")],
    ["the editor's text", (page) => hidden(page.getByText("let count")), "monaco"],
    ["the terminal's text", (page) => page.getByText("$ ls").count(), "terminal"],
    ["a class of the real editor", (page) => hidden(page.locator(".squiggly")), "monaco"],
    ["their panel's text", (page) => page.locator("main").innerText(), "monaco"],
    [
      "a negative on that",
      (page) => runtime.expect(page.locator("main")).not.toContainText("x"),
      "monaco",
    ],
    ["a script", (page) => page.evaluate(() => document.title), "monaco"],
    ["a global", (page) => page.evaluate(() => window.posthog), "telemetry"],
    ["the frame", (page) => page.getByTitle("App").isVisible(), "app-preview"],
    ["an absent test id", (page) => hidden(page.getByTestId("crash-note")), "app-preview"],
    [
      "one in a filter",
      (page) =>
        page
          .locator("main")
          .filter({ has: page.getByTestId("crash-note") })
          .count(),
      "app-preview",
    ],
    [
      "a control by its role",
      (page) => page.getByRole("button", { name: "Home" }).click(),
      "app-preview",
    ],
  ])("%s", async (_, use, stub) => {
    runtime.configure({ rootDir: REPOSITORY });
    const window = openWindow(HOME_URL, "");
    const { renderToStaticMarkup } = await import("react-dom/server");
    const editor = renderToStaticMarkup(
      load("@monaco-editor/react").default({ value: "let count" }),
    );
    document.body.innerHTML = `<main>${editor}</main><button>Save</button>
      <button data-testid="route-1">Home</button><iframe title="App"></iframe>`;
    const terminal = new (load("@xterm/xterm").Terminal)();
    terminal.open(document.body);
    terminal.write("$ ls");
    const { queried, readsText, evaluates, finish } = watchStubs({
      "crash-note": "app-preview",
      "route-*": "app-preview",
    });
    const evaluate = (source) => (evaluates(source), (0, eval)(source));
    const page = runtime.createPage({ queried, readsText, evaluate }, { actionTimeout: 5_000 });
    // A test that catches the error fails all the same.
    await Promise.resolve(use(page)).catch((error) => expect(stub, error.message).toBeDefined());
    finish();
    expect(reported()).toEqual(stub ? [stub] : []);
    await closeWindow(window);
  });
});

describe("the main process", () => {
  const { require: appRequire } = createProcessScope({}).globals as { require: NodeJS.Require };

  it("reports a worker that is not built, unless the window asked for it unbidden", async () => {
    const start = () =>
      once(new (appRequire("node:worker_threads").Worker)("/none/tsc.js"), "error");
    await main.servedChannel.run("check-problems", start);
    expect(reported()).toEqual([]);
    await main.servedChannel.run("chat:stream", start);
    expect(reported()).toEqual(["build-worker"]);
  });

  it("refuses an install, and no other use of a package manager", () => {
    for (const command of ["pnpm --version", "git add pnpm-lock.yaml", "npm run build"])
      main.refuseInstall(command, {});
    expect(reported()).toEqual([]);
    expect(() => main.refuseInstall("/bin/sh", ["-c", "sfw pnpm --silent add x"])).toThrow("pnpm");
    expect(() => main.refuseInstall("npm.cmd", ["install"])).toThrow("package-install");
  });

  it("reports what the Electron mock lacks or only pretends to do", () => {
    const electron = { app: { quit: vi.fn() }, shell: { openExternal: vi.fn() } };
    const [forApp, forTest]: any[] = [
      main.electronForApp(electron),
      main.electronForTest(electron),
    ];
    forTest.shell.openExternal = () => "replaced";
    expect([forApp.shell.openExternal(), forApp.safeStorage.isEncryptionAvailable()]).toEqual([
      "replaced",
      false,
    ]);
    expect(reported()).toEqual([]);
    expect([forApp.clipboard, forTest.app.emit]).toEqual([undefined, undefined]);
    expect(() => forTest.app.quit()).toThrow("app.quit");
    expect(() => forTest.safeStorage).toThrow("keyring");
    expect(reported()).toEqual(["electron-api", "electron-api", "electron-api", "os-keyring"]);
  });
});
