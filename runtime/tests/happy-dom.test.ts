/** Faults of happy-dom that no shared case can show. */

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Window } from "happy-dom17";
import { expect, it } from "vitest";
import { prepareWindow } from "../src/vitest/index";

// The style cache depends on one.
it("an observer outlives a collection", async () => {
  const window = new Window();
  prepareWindow(window);
  const observer = new window.MutationObserver(() => {});
  observer.observe(window.document.body, { childList: true });
  await new Promise((resolve) => setTimeout(resolve));
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  window.document.body.append("x");
  expect(observer.takeRecords()).toHaveLength(1);
});

// jsdom has no DataTransfer.
it("a drag event carries its data", () => {
  const window = new Window() as unknown as typeof globalThis;
  prepareWindow(window);
  const dataTransfer = new window.DataTransfer();
  expect(new window.DragEvent("drop", { dataTransfer }).dataTransfer).toBe(dataTransfer);
});
