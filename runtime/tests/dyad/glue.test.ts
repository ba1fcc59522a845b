/** The parts of Dyad's glue that need no Dyad. Run from an empty folder, which stands for the checkout. */

import fs from "node:fs";
import http from "node:http";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { loadBundle, type Recipe } from "../../src/dyad/bundle";
import { connectWindow } from "../../src/dyad/ipc";
import { editWithLexical } from "../../src/dyad/lexical";
import { openLlmPort } from "../../src/dyad/llm_port";
import { startMainProcess } from "../../src/dyad/main_process";
import { guardedFetch } from "../../src/dyad/network";
import { createProcessScope } from "../../src/dyad/process_scope";
import { deferred } from "../../src/dyad/bundle_recipes";
import { shortenSetUp } from "../../src/dyad/set_up";
import { pausableTimers } from "../../src/dyad/paused_timers";
import { closeWindow, HOME_URL, openWindow } from "../../src/dyad/window";

describe("a bundle", () => {
  const recipe: Recipe = {
    name: "app",
    entry: 'export { next } from "./counter"; export { default as editor } from "heavy-editor";',
    standIns: [{ module: "heavy-editor", source: 'export default "stub";' }],
    options: { format: "cjs" },
    wrapper: ["(function () { const module = {};", "return module.exports; })"],
  };
  const load = () => loadBundle<() => { next(): number; editor: string }>(recipe);
  const writeCounter = (start: number) => {
    fs.writeFileSync("tsconfig.app.json", "{}");
    fs.writeFileSync("counter.ts", `let count = ${start}; export const next = () => ++count;`);
  };

  it("starts with fresh modules every time", async () => {
    writeCounter(0);
    const { start } = await load();
    const first = start();
    expect([first.next(), first.next(), start().next(), first.editor]).toEqual([1, 2, 1, "stub"]);
  });

  it("evaluates a deferred package when it is first used", async () => {
    fs.mkdirSync("node_modules/slow", { recursive: true });
    fs.writeFileSync(
      "node_modules/slow/index.js",
      "globalThis.loads++; export default 1; export const two = 2;",
    );
    const entry = 'import one, { two } from "slow"; export const use = () => one + two;';
    const { start } = await loadBundle({ ...recipe, entry, standIns: [deferred("slow")] });
    vi.stubGlobal("loads", 0);
    const { use } = start();
    expect([globalThis.loads, use(), use(), globalThis.loads]).toEqual([0, 3, 3, 1]);
  });

  it("sees an edit, even with compiled code kept", async () => {
    writeCounter(10);
    (await load()).keepCompiledCode();
    writeCounter(200);
    expect((await load()).start().next()).toBe(201);
  });
});

describe("the main process", () => {
  const send = vi.fn();
  let electron: any;

  async function launch(moreExports = {}, startsWithMain = false) {
    fs.mkdirSync("src/testing", { recursive: true });
    fs.writeFileSync(
      "src/testing/electron_mock.ts",
      "export const createElectronMock = () => ({ app: {}, BrowserWindow: {}, dialog: {} });",
    );
    fs.writeFileSync("package.json", '{ "version": "1.0.0" }');
    const setupHybridChatHarness = async () => {
      fs.writeFileSync("user-data/user-settings.json", "{}");
      return {
        db: { $client: { exec() {} } },
        bridge: { fakeEvent: { sender: { send } }, settleInFlight: async () => {} },
        dispose: async () => {},
      };
    };
    const settings = {
      readSettings: () => ({}),
      writeSettings() {},
      setInitialLoadIsFirstSession() {},
    };
    const exports = { setupHybridChatHarness, settings, ...moreExports };
    return startMainProcess(
      {
        start({ module, require }) {
          electron = require("electron");
          Object.assign(module, { exports });
        },
        keepCompiledCode() {},
      },
      { userDataDir: "user-data", startsWithMain, reloadWindow: async () => {} },
    );
  }

  it("leaves nothing of the app in vitest's mocks", async () => {
    const main = await launch();
    const handle = vi.fn();
    handle("chat:stream", () => "a closure over the whole app");
    await main.exit();
    expect(handle.mock.calls).toEqual([]);
  });

  it("runs main.ts to its end before the harness, and gives it a window", async () => {
    const loadMain = () =>
      electron.app.whenReady().then(async () => {
        await sleep(20);
        fs.writeFileSync("user-data/user-settings.json", '"from main"');
        const { webContents } = new electron.BrowserWindow();
        webContents.on("did-finish-load", () => webContents.send("crashed", 1));
      });
    const main = await launch({ loadMain }, true);
    expect(fs.readFileSync("user-data/user-settings.json", "utf8")).toBe('"from main"');
    main.finishLoading();
    expect(send.mock.calls).toEqual([["crashed", 1]]);
    await main.exit();
    await expect(launch({ loadMain() {} }, true)).rejects.toThrow("opened no window");
  });

  it("starts the chat search indexer of an app that has one", async () => {
    const startChatSearchIndexer = vi.fn();
    const main = await launch({ startChatSearchIndexer });
    expect(startChatSearchIndexer).toHaveBeenCalledOnce();
    await main.exit();
  });
});

describe("a window's IPC", () => {
  function connect(invoke: (channel: string) => Promise<unknown>) {
    const listeners = new Set<(value: unknown) => void>();
    const on = (_: string, listener: (value: unknown) => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    };
    const ipc = connectWindow({ ipcRenderer: { invoke, invokeEnvelope: invoke, on } });
    return { ipc, renderer: ipc.preload.ipcRenderer, listeners };
  }

  it("is idle only after the calls that a reply causes", async () => {
    const { ipc, renderer } = connect((channel) => sleep(30, channel));
    let last: unknown;
    void renderer.invoke("first").then(async () => (last = await renderer.invoke("second")));
    await ipc.idle();
    expect(last).toBe("second");
  });

  it("does not wait for a chat stream", async () => {
    let finished = false;
    const { ipc, renderer } = connect(() => sleep(4_000, undefined, { ref: false }));
    void renderer.invoke("chat:stream").then(() => (finished = true));
    await ipc.idle();
    expect(finished).toBe(false);
  });

  it("delivers nothing once the window has gone", async () => {
    const { ipc, renderer, listeners } = connect(() => sleep(5));
    const heard = vi.fn();
    renderer.on("event", heard);
    void renderer.invoke("call").then(heard);
    for (const listener of listeners) listener("sent just before");
    ipc.disconnect();
    await sleep(50);
    expect([heard.mock.calls, listeners.size]).toEqual([[], 0]);
  });
});

describe("a launch of the main process", () => {
  it("keeps its environment and timers to itself", async () => {
    const scope = createProcessScope({});
    const tick = vi.fn();
    (scope.globals.process as NodeJS.Process).env.ONLY_IN_APP = "1";
    (scope.globals.setInterval as typeof setInterval)(tick, 5);
    scope.exit();
    await sleep(30);
    expect([process.env.ONLY_IN_APP, tick.mock.calls]).toEqual([undefined, []]);
  });

  it("hands fetch only the outside hosts that the test asks for", async () => {
    const sent = vi.spyOn(globalThis, "fetch").mockResolvedValue(new Response());
    // In pieces, or this file would name it.
    const url = ["https://service", "invalid/"].join(".");
    await expect(guardedFetch(url)).rejects.toThrow("MIGRATE_ALLOW_NETWORK");
    expect(sent).not.toHaveBeenCalled();
    await guardedFetch("https://catalog.example.invalid/");
    for (const name of ["CATALOG_URL", "MIGRATE_ALLOW_NETWORK", "MIGRATE_VERIFY"]) {
      vi.stubEnv(name, name === "CATALOG_URL" ? url : "1");
      await guardedFetch(url);
      vi.unstubAllEnvs();
    }
    expect(sent).toHaveBeenCalledTimes(4);
    sent.mockRestore();
  });

  it("reaches each test's fake server on one port", async () => {
    const llm = await openLlmPort();
    for (const name of ["first", "second"]) {
      const server = http.createServer((_, response) => {
        response.setHeader("connection", "close").end(name);
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      llm.forwardTo((server.address() as AddressInfo).port);
      expect(await (await guardedFetch(`http://127.0.0.1:${llm.port}`)).text()).toBe(name);
      server.close();
    }
  });
});

describe("set-up", () => {
  async function run(started: boolean, options?: { autoApprove: boolean }) {
    const steps: unknown[] = [];
    class PageObject {
      navigation = { goToSettingsTab: async () => void steps.push("click Settings") };
      settings = { toggleAutoApprove: async () => void steps.push("click switch") };
      chatActions = {};
      modelPicker = {};
      async setUp({ autoApprove = false } = {}) {
        await this.navigation.goToSettingsTab();
        if (autoApprove) await this.settings.toggleAutoApprove();
      }
    }
    const invoke = async <Result>(channel: string, input?: unknown) => {
      if (channel === "set-user-settings") steps.push(input);
      return {} as Result;
    };
    shortenSetUp(PageObject.prototype, () => ({ started, invoke, settle: async () => {} }));
    await new PageObject().setUp(options);
    return steps;
  }

  it("writes what the page object's options and defaults would click", async () => {
    expect(await run(false, { autoApprove: true })).toEqual([{ autoApproveChanges: true }]);
    expect(await run(false)).toEqual([]);
  });

  it("clicks once the renderer has started", async () => {
    expect(await run(true, { autoApprove: true })).toEqual(["click Settings", "click switch"]);
  });
});

it("a window applies the app's CSS and extends a selection by whole characters", async () => {
  const window = openWindow(HOME_URL, ".hidden { display: none }");
  document.body.innerHTML = '<p>a👍🏽</p><b class="hidden">b</b>';
  expect(document.querySelector("b")?.checkVisibility()).toBe(false);
  const selection = document.getSelection();
  selection?.collapse(document.querySelector("p")?.firstChild ?? null, 5);
  selection?.modify("extend", "backward", "character");
  expect([selection?.anchorOffset, selection?.focusOffset]).toEqual([5, 1]);
  await closeWindow(window);
});

it("React takes an edit in Lexical for a user's input", async () => {
  const window = openWindow(HOME_URL, "");
  document.body.innerHTML = "<div data-lexical-editor></div>";
  const update = vi.fn(() => window.event?.type);
  const editable = Object.assign(document.body.firstChild, { __lexicalEditor: { update } });
  editWithLexical(editable, { inputType: "insertText", text: "a", replacesAll: false });
  expect(update).toHaveReturnedWith("beforeinput");
  expect(window.event).toBeUndefined();
  await closeWindow(window);
});

it("a toast outlasts a long wait for IPC, and goes after it", async () => {
  const window = openWindow(HOME_URL, "");
  const hold = pausableTimers(window);
  const [hide, cancelled, schedule] = [vi.fn(), vi.fn(), vi.fn()];
  let id: number | undefined;
  await hold(async () => {
    window.setTimeout(hide, 300, "toast");
    id = window.setTimeout(cancelled, 250);
    window.setTimeout(schedule, 20);
    await sleep(600);
    expect([hide.mock.calls, schedule.mock.calls]).toEqual([[], [[]]]);
  });
  window.clearTimeout(id);
  await vi.waitFor(() => expect(hide.mock.calls).toEqual([["toast"]]));
  expect(cancelled).not.toHaveBeenCalled();
  await closeWindow(window);
});
