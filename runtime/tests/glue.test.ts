// @vitest-environment happy-dom
/** What the glue and `migrate --verify` rely on. */

import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, expect as vitestExpect, it } from "vitest";
import { configure, createPage, expect, migratedFrom, test, urlMatches, type Edit } from "../src/vitest/index";

const rootDir = mkdtempSync(path.join(os.tmpdir(), "a project "));
symlinkSync(path.resolve(import.meta.dirname, "../../node_modules"), `${rootDir}/node_modules`);
const FOLDER = "e2e/a.spec.ts-snapshots";
mkdirSync(path.join(rootDir, FOLDER), { recursive: true });
writeFileSync(path.join(rootDir, FOLDER, `a-web-${process.platform}.txt`), "a\r\n");
writeFileSync(path.join(rootDir, FOLDER, "b.aria.yml"), "b");
configure({
  rootDir,
  testDir: "e2e",
  projectName: "web",
  overrides: { app: ({}, use) => use("glue") },
});
migratedFrom("e2e/a.spec.ts");

const TEXT = `${FOLDER}/a-web-${process.platform}.txt`;
const ARIA = `${FOLDER}/b.aria.yml`;
const LOGGED: Record<string, object[] | undefined> = {
  "a match is logged": [{ path: TEXT, state: "matches" }],
  "a difference is logged, and line endings are named": [
    { path: TEXT, state: "differs", actual: "a\n" },
  ],
  "a comparison by the test is logged": [{ path: ARIA, state: "matches" }],
  "a path that is never compared is not logged": [],
  "attachments are logged as a difference": [{ path: ARIA, state: "differs", actual: "c" }],
  "a missing baseline is logged, and not written": [
    { path: `${FOLDER}/c.aria.yml`, state: "absent", actual: "- paragraph: x" },
  ],
};

afterEach(({ task }) => {
  const expected = LOGGED[task.name];
  if (expected) vitestExpect(Reflect.get(task.meta, "baselines")).toEqual(expected);
});

test("a match is logged", () => expect("a\r\n").toMatchSnapshot("a.txt"));

test("a difference is logged, and line endings are named", () => {
  expect(() => expect("a\n").toMatchSnapshot("a.txt")).toThrow("only in line endings");
});

test("a comparison by the test is logged", ({}, info) => {
  expect("b").toBe(readFileSync(info.snapshotPath("b.aria.yml", { kind: "aria" }), "utf8"));
});

test("a path that is never compared is not logged", ({}, info) => {
  expect(info.snapshotPath("b.aria.yml", { kind: "aria" })).toBe(path.join(rootDir, ARIA));
});

test("attachments are logged as a difference", async ({}, info) => {
  writeFileSync(info.outputPath("b-actual.aria.yml"), "c");
  await info.attach("b-expected", {
    path: info.snapshotPath("b.aria.yml", { kind: "aria" }),
  });
  await info.attach("b-actual", { path: info.outputPath("b-actual.aria.yml") });
});

test("a missing baseline is logged, and not written", async () => {
  document.body.innerHTML = "<p>x</p>";
  const assertion = expect(createPage().locator("p")).toMatchAriaSnapshot({
    name: "c.aria.yml",
  });
  await expect(assertion).rejects.toThrow("doesn't exist");
  expect(() => readFileSync(path.join(rootDir, FOLDER, "c.aria.yml"))).toThrow("ENOENT");
});

const withApp = test.extend({ app: ({}, use) => use("browser") });
withApp("an override replaces the project's fixture", ({ app }) => expect(app).toBe("glue"));

test("a host drives a rich-text editor", async () => {
  document.body.innerHTML = "<div contenteditable=true>old</div>";
  const edits: Edit[] = [];
  const editor = createPage({
    edit: (_editable, edit) => edits.push(edit) > 0,
  }).locator("div");
  await editor.fill("new");
  await editor.press("Shift+Enter");
  expect(edits).toEqual([
    { inputType: "insertText", text: "new", replacesAll: true },
    { inputType: "insertLineBreak", text: "", replacesAll: false },
  ]);
  await expect(editor).toHaveText("old");
});

test("waiting follows a host's clock", async () => {
  let time = 0;
  const page = createPage({
    now: () => time,
    pause: async (milliseconds) => void (time += milliseconds),
  });
  await expect(page.locator("nav").click({ timeout: 60_000 })).rejects.toThrow("Timeout 60000ms");
  expect(time).toBe(60_000);
});

test("toPass waits for an attempt while a host's clock has time left", async () => {
  createPage({ now: () => 0 });
  let attempts = 0;
  await expect(() => new Promise((resolve) => setTimeout(resolve, 400, ++attempts))).toPass({
    timeout: 1,
  });
  expect(attempts).toBe(1);
});

it.each([
  ["/a", "http://app.test/a", true],
  ["/a", "http://app.test/a?b=1", false],
  ["/a?b=*", "http://app.test/a?b=1", true],
  ["/", "http://app.test/", true],
  ["a/*", "http://app.test/a/b/c", false],
  ["**/api/**", "https://other.test/api/x/y?z", true],
  ["**/api/*", "https://other.test/api/x/y", false],
  ["/a/**/b", "http://app.test/a/b", true],
  ["**/*.{png,svg}", "http://app.test/i/a.svg", true],
  ["http://*.test/a", "http://other.test/a", true],
  ["http://app.test:*/a", "http://app.test:81/a", true],
  ["http://APP.test", "http://app.test/", true],
])("the glob %s on %s gives %s", (glob, url, matches) => {
  vitestExpect(urlMatches("http://app.test/", url, glob)).toBe(matches);
});

it("fills a field although a timer that is due takes the focus away", async () => {
  document.body.innerHTML = "<input><button>Close</button>";
  const input = document.querySelector("input")!;
  input.addEventListener("focus", () =>
    setImmediate(() => document.querySelector("button")!.focus()),
  );
  await createPage().locator("input").fill("tea");
  vitestExpect(input.value).toBe("tea");
});
