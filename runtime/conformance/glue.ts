/** The smallest host: `setContent` opens a new window of the DOM library named by CONFORMANCE_DOM. */

import { fileURLToPath } from "node:url";
import { runInContext, type Context } from "node:vm";
import { installStyleSheets } from "../src/dom/style-sheets";
import { configure, createPage, prepareWindow, type PageOptions } from "../src/vitest/index";
import { EXPECT_TIMEOUT, SNAPSHOT_PATH, TEST_TIMEOUT, USE } from "./settings";

type DomWindow = Window & typeof globalThis;

const DOM_GLOBALS =
  "window document Node Element HTMLFormElement HTMLInputElement HTMLTextAreaElement".split(" ");
const SCRIPT = /<script>(.*?)<\/script>/gs;
const library = await import(/* @vite-ignore */ process.env.CONFORMANCE_DOM ?? "happy-dom");

function open(html: string): { window: DomWindow; context: Context } {
  if (library.JSDOM) {
    const dom = new library.JSDOM(html, { runScripts: "outside-only", pretendToBeVisual: true });
    return { window: dom.window, context: dom.getInternalVMContext() };
  }
  const window = new library.Window({ url: "about:blank" });
  window.document.write(html);
  return { window, context: window };
}

configure({
  rootDir: fileURLToPath(new URL(".", import.meta.url)),
  testDir: "cases",
  snapshotPathTemplate: SNAPSHOT_PATH,
  timeout: TEST_TIMEOUT,
  expectTimeout: EXPECT_TIMEOUT,
  use: USE,
  fixtures: {
    async page({ useOptions }, use) {
      let current: ReturnType<typeof open> | undefined;
      const evaluate = (source: string): unknown => runInContext(source, current?.context ?? {});
      const setContent = async (html: string): Promise<void> => {
        current = open(html.replace(SCRIPT, ""));
        const { window } = current;
        for (const name of DOM_GLOBALS) Reflect.set(globalThis, name, Reflect.get(window, name));
        prepareWindow(window);
        installStyleSheets(window, useOptions.viewport);
        for (const [, script] of html.matchAll(SCRIPT)) evaluate(script);
      };
      await use(
        createPage({ evaluate, pageMembers: () => ({ setContent }) }, useOptions as PageOptions),
      );
      const window: (Window & { happyDOM?: Window }) | undefined = current?.window;
      (window?.happyDOM ?? window)?.close();
    },
  },
});
