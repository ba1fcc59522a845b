/** A harness app's glue, at its smallest: the app is the HTML that `setContent` is given. */

import { fileURLToPath } from "node:url";
import { runInContext, type Context } from "node:vm";
import type * as Runtime from "../src/vitest/index";
import { EXPECT_TIMEOUT, SNAPSHOT_PATH, TEST_TIMEOUT, USE } from "./settings";

type DomWindow = Window & typeof globalThis;
type AddStyles = (window: DomWindow, viewport: { width: number; height: number }) => unknown;

const DOM_GLOBALS =
  "window document Node Element HTMLFormElement HTMLInputElement HTMLTextAreaElement".split(" ");
const SCRIPT = /<script>(.*?)<\/script>/gs;

function open(library: any, html: string): { window: DomWindow; context: Context } {
  if (library.JSDOM) {
    const dom = new library.JSDOM(html, { runScripts: "outside-only", pretendToBeVisual: true });
    return { window: dom.window, context: dom.getInternalVMContext() };
  }
  const window = new library.Window({ url: "about:blank" });
  window.document.write(html);
  return { window, context: window };
}

/** `library` is the module of happy-dom or of jsdom. */
export function glue(runtime: typeof Runtime, library: object, addStyles?: AddStyles): void {
  runtime.configure({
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
          current = open(library, html.replace(SCRIPT, ""));
          const { window } = current;
          for (const name of DOM_GLOBALS) Reflect.set(globalThis, name, Reflect.get(window, name));
          runtime.prepareWindow(window);
          addStyles?.(window, useOptions.viewport);
          for (const [, script] of html.matchAll(SCRIPT)) evaluate(script);
        };
        await use(
          runtime.createPage({ evaluate, pageMembers: () => ({ setContent }) }, useOptions),
        );
        const window: (Window & { happyDOM?: Window }) | undefined = current?.window;
        (window?.happyDOM ?? window)?.close();
      },
    },
  });
}
