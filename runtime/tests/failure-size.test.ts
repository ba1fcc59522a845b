// @vitest-environment happy-dom
/** A failure fits a screen, and shows the page around its element. */

import { expect as vitestExpect, it, vi, type TestContext } from "vitest";
import { createPage, expect, type Page } from "../src/vitest/index";
import { runTest } from "../src/vitest/run-test";
import { Suite } from "../src/vitest/suite";

vi.setConfig({ testTimeout: 60_000 });

const briefly = { timeout: 1 };
const rows = (count: number, row: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => row(index));

async function failureOf(context: TestContext, steps: (page: Page) => unknown): Promise<string> {
  const items = rows(120, (n) => `<li data-testid="row-${n}"><button>Row ${n}</button></li>`);
  document.body.innerHTML = `<h1>Top</h1><ul>${items.join("")}</ul>`;
  const body = () => steps(createPage());
  const test = { suite: new Suite(), title: "t", details: {}, extensions: [], body };
  const error = await runTest(test, context).catch((thrown) => thrown);
  const text = [error.message, error.expected, error.actual].join("\n");
  vitestExpect(text.split("\n").length).toBeLessThan(60);
  return text;
}

const NEAR_ROW_90: Record<string, (page: Page) => unknown> = {
  "an element in the wrong state": (page) =>
    expect(page.getByTestId("row-90")).toHaveText("other", briefly),
  "a missing child": (page) => page.getByTestId("row-90").getByRole("link").click(briefly),
  "a name that is nearly right": (page) =>
    page.getByRole("button", { name: "Delete row 90" }).click(briefly),
};

it.for(Object.entries(NEAR_ROW_90))("shows the page around %s", async ([, steps], context) => {
  const text = await failureOf(context, steps);
  vitestExpect(text).toMatch(/"Row 89"[^]*"Row 90"[^]*"Row 91"/);
  vitestExpect(text).not.toContain("Top");
});

it("shows long values where they differ", async (context) => {
  const lines = rows(500, (n) => `line ${n}`);
  const [ours, theirs] = [lines, lines.map((line, n) => (n === 400 ? "changed" : line))];
  for (const form of [(each: string[]) => each, (each: string[]) => each.join("\n")]) {
    const text = await failureOf(context, () => expect(form(ours)).toEqual(form(theirs)));
    vitestExpect(text).toMatch(/changed[^]*line 400/);
  }
  const template = rows(120, (n) => `  - listitem:\n    - button "Row ${n === 70 ? "x" : n}"`);
  const text = await failureOf(context, (page) =>
    expect(page.locator("ul")).toMatchAriaSnapshot(`- list:\n${template.join("\n")}`, briefly),
  );
  vitestExpect(text).toMatch(/Expected:[^]*"Row x"[^]*Received:[^]*"Row 70"/);
});

it("cuts many failures short", async (context) => {
  const text = await failureOf(context, () => rows(50, (n) => (expect.soft(n).toBe(-1), "")));
  vitestExpect(text).toContain("more lines");
});

it("shows no password", async (context) => {
  const text = await failureOf(context, async (page) => {
    document.body.innerHTML = `<input type=password aria-label=Old disabled value='hunter"1'>
      <input type=PASSWORD aria-label=New>`;
    await page.getByLabel("New").fill("hunter: \\2");
    await page.getByLabel("Old").click(briefly);
  });
  vitestExpect(text).toMatch(/is not enabled[^]*"New": "?\*\*\*/);
  vitestExpect(text).not.toContain("hunter");
  vitestExpect(document.querySelector<HTMLInputElement>("[aria-label=New]")?.value).toBe(
    "hunter: \\2",
  );
});
