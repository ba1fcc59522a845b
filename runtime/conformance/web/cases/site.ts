/** A test whose `serve` fixture says what the server answers. */

import { test as base } from "@playwright/test";

export { expect } from "@playwright/test";

export interface File {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string;
  encoding?: string;
  delay?: number;
  /** Stays open for `push`. */
  stream?: boolean;
}

export interface Site {
  /** A key is a path, or a method and a path. Opens the page at "/" if there is one. */
  serve(files: Record<string, string | File>): Promise<void>;
  push(text: string): Promise<unknown>;
  requests(): Promise<
    { method: string; path: string; headers: Record<string, string>; body: string }[]
  >;
  origin: string;
  /** Another origin of the same site, and one of another site. */
  other: string;
  foreign: string;
}

/** Gives a page `log(text)`, which appends to `window.seen`. */
export const LOG =
  "<!doctype html><html><head><script>var seen = []; function log(text) { seen.push(text) }</script>";

export const test = base.extend<{ site: Site }>({
  async site({ page, baseURL }, use) {
    const origin = String(baseURL);
    const port = Number(new URL(origin).port);
    const post = async (path: string, body = "") =>
      (await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body })).json();
    await use({
      async serve(files) {
        await post("/@files", JSON.stringify(files));
        if (files["/"]) await page.goto("/");
      },
      push: (text) => post("/@push", text),
      requests: () => post("/@log"),
      origin,
      other: `http://localhost:${port + 1}`,
      foreign: `http://127.0.0.1:${port + 1}`,
    });
  },
});
