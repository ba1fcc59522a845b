// @vitest-environment happy-dom
/** What only the runtime does. As in the cases, a title that starts with "fails" must fail. */

import { configure, createPage, expect, test, type Page } from "../src/vitest/index";

configure({
  fixtures: {
    async page({}, use) {
      document.body.innerHTML = "<h1>Title</h1><button>Save</button>";
      await use(createPage());
    },
  },
});

const call = (object: object, name: string, ...args: unknown[]): unknown =>
  Reflect.get(object, name).apply(object, args);

const GAPS: Record<string, (page: Page) => unknown> = {
  "page.mouse": (page) => Reflect.get(page, "mouse"),
  "locator.boundingBox": (page) => call(page.locator("h1"), "boundingBox"),
  'The option "position" of locator.click': (page) =>
    call(page.locator("h1"), "click", { position: { x: 1, y: 1 } }),
  'The option "position" of page.click': (page) =>
    call(page, "click", "h1", { position: { x: 1, y: 1 } }),
  "The matcher toHaveCSS": (page) => expect(page.locator("h1")).not.toHaveCSS("color", "red"),
  "The matcher toBeInViewport": (page) =>
    expect(() => expect(page.locator("h1")).toBeInViewport()).toPass(),
  'The page event "popup"': (page) => page.on("popup", () => {}),
  "Measuring the layout with offsetHeight": (page) =>
    page.evaluate(() => document.body.offsetHeight),
  "The layout selector": (page) => page.locator("button:below(h1)").count(),
  'document.execCommand("bold")': (page) => page.evaluate(() => document.execCommand("bold")),
  "requestFullscreen()": (page) => page.evaluate(() => document.body.requestFullscreen()),
  "attachInternals() of <h1>": (page) =>
    page.locator("h1").evaluate((h1: HTMLElement) => h1.attachInternals()),
  "Sending a form to a server": (page) =>
    page.evaluate(() => document.body.appendChild(document.createElement("form")).requestSubmit()),
  "ArrowUp in an input of type date": async (page) => {
    document.body.innerHTML = "<input type=date>";
    await page.locator("input").press("ArrowUp");
  },
  "Answering a confirm dialog after an await": (page) =>
    page.on("dialog", (dialog) => setTimeout(() => dialog.accept())).evaluate(() => confirm("?")),
};

for (const [gap, use] of Object.entries(GAPS)) {
  test(`fails with ${gap}: even when the test catches it`, async ({ page }) => {
    await (async () => use(page))().catch(() => {});
  });
}

test.fail("fails with page.mouse: even when a failure is expected", ({ page }) => page.mouse);

test('fails with The fixture "request": one that the glue lacks', ({ request }) => request);

test('fails with - heading "Title" [level=1]: a failure shows the page', async ({ page }) => {
  await expect(page.getByRole("alert")).toBeVisible({ timeout: 10 });
});

test("fails with Waiting for getByRole('link'): a timeout names the locator", async ({ page }) => {
  await page.getByRole("link").count();
  test.setTimeout(2000);
  await page.getByRole("link").click();
});

test("under vitest's own environment, the page takes input and keeps observing", async ({
  page,
}) => {
  document.body.innerHTML =
    "<style>.off{display:none}</style><form><input><button><b>Go</b></button></form>";
  document.forms[0].addEventListener("submit", (event) => {
    event.preventDefault();
    document.forms[0].className = "off";
  });
  await page.getByRole("textbox").fill("x");
  await page.getByText("Go").click();
  expect(await page.getByRole("textbox").count()).toBe(0);
  expect(await page.evaluate(() => document.querySelector("input")?.value)).toBe("x");
});

test.describe("baselines", () => {
  const pathBy = (template: string, name: string): string => {
    configure({ snapshotPathTemplate: template, configDir: "/app" });
    return test.info().snapshotPath(name);
  };
  test.afterEach(() => configure({ snapshotPathTemplate: "" }));

  test("a path has every token", () => {
    const path = pathBy("{testFileBaseName}/{testName}{_arg}{-projectName}{ext}", "a b.txt");
    expect(path).toBe("/app/gaps.test/baselines-a-path-has-every-token_a-b.txt");
  });

  test("fails with The token {browserName}: in a template", () =>
    pathBy("{browserName}/{arg}", "a"));
});
