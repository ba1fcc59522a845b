/**
 * Ways to state a case. Its title says what must happen: "fails with <text>: ...", "skips: ...",
 * or else it passes.
 */

import { expect, test, type Page } from "@playwright/test";

type Steps = (page: Page) => Promise<unknown>;

/** For a wait that is meant to run out. */
export const briefly = { timeout: 300 };

/** Page scripts get `$`, `later`, and `log`, which `logOf` reads back. */
const PRELUDE = `<!doctype html><html><head><script>
  var $ = (selector) => document.querySelector(selector);
  var later = (action) => setTimeout(action, 150);
  var lines = [];
  var log = (...parts) => { lines.push(parts.join(" ")); };
  var watch = (types, ...fields) => types.split(" ").forEach((type) => document.addEventListener(type, (event) => {
    if (event.target.id) log(type, event.target.id, ...fields.map((field) => event[field]));
  }, true));
</script></head><body>`;

export function logOf(page: Page): Promise<string[]> {
  return page.evaluate("lines");
}

export function passes(title: string, html: string, steps: Steps): void {
  test(title, async ({ page }) => {
    await page.setContent(`${PRELUDE}${html}</body></html>`);
    await steps(page);
  });
}

export function gives(title: string, html: string, steps: Steps, expected: unknown): void {
  passes(title, html, async (page) => expect(await steps(page)).toEqual(expected));
}

export function logs(title: string, html: string, steps: Steps, expected: string[]): void {
  gives(title, html, (page) => steps(page).then(() => logOf(page)), expected);
}

/** The result must equal the baseline that Chromium recorded. */
export function records(title: string, html: string, steps: Steps): void {
  passes(title, html, async (page) =>
    expect([await steps(page)].flat().join("\n")).toMatchSnapshot(),
  );
}

/**
 * Playwright starts a new browser after each failed test, so the failure is caught here. Failures
 * that do end a test are in runner.spec.ts.
 */
export function rejects(title: string, message: string | RegExp, html: string, steps: Steps): void {
  passes(`rejects ${title}`, html, (page) => expect(steps(page)).rejects.toThrow(message));
}
