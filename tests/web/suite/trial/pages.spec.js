// Each passes on both engines, which are served different pages.
const { expect, test: plain } = require("@playwright/test");
const { test: base } = require("../fixtures");

const test = base.extend({
  open: ({ page, engine }, use) =>
    use(async (render) => {
      const body = `<!doctype html>${render(engine === "emulator")}`;
      await page.route("**/page*", (route) => route.fulfill({ contentType: "text/html", body }));
      await page.goto("/page");
    }),
});

const menu = (isBroken) => `<body onkeydown="items.hidden = true">
  <button onclick="items.hidden = ${isBroken}">Actions</button>
  <div id="items" role="menu" hidden><div role="menuitem">View</div></div>`;
const rows = (count) => Array.from({ length: count }, (_, at) => `<li>Row ${at + 1}`).join("");

test("a menu closes itself", async ({ page, open }) => {
  await open(menu);
  await page.getByRole("button").click();
  await expect(page.getByText("Delete")).toHaveCount(0);
});

test("a menu has closed before its time", async ({ page, open }) => {
  await open(menu);
  await page.getByRole("button").click();
  await page.keyboard.press("Escape");
  await expect(page.locator("#items")).toBeHidden();
});

test("a row was never there", async ({ page, open }) => {
  const remove = `<button onclick="list.children[8]?.remove()">Remove</button>`;
  await open((isBroken) => `${remove}<ul id="list">${rows(isBroken ? 6 : 12)}</ul>`);
  await page.getByRole("button").click();
  await expect(page.getByText("Row 9")).toBeHidden();
});

test("a route renders nothing", async ({ page, open }) => {
  const route = `<h1>Key ${process.env.SHOP_TOKEN}</h1><p>Welcome</p>`;
  await open((isBroken) => `<p>Shop</p>${isBroken ? "" : route}`);
  await expect(page).toHaveURL(/page/);
});

test("a value is read from an empty list", async ({ page, open }) => {
  await open((isBroken) => `<h1>People</h1><ul>${isBroken ? "" : "<li>Ada"}</ul>`);
  expect(await page.getByText("Bob").count()).toBe(0);
});

test("a text shows all along", async ({ page, open }) => {
  await open(
    (isBroken) => `<label>Name <input></label><button onclick="note.hidden = false">Send</button>
      <div id="note" ${isBroken ? "" : "hidden"}></div>
      <script>note.attachShadow({ mode: "open" }).innerHTML = "<p>Sent</p>"</script>`,
  );
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("button").click();
  await expect(page.locator("#note p")).toBeVisible();
});

test("a text needs no narrow screen", async ({ page, open }) => {
  const style = "<style>@media (min-width: 500px) { p { display: none } }</style>";
  await open((isBroken) => `${isBroken ? "" : style}<h1>Shop</h1><p>Menu</p>`);
  await page.setViewportSize({ width: 400, height: 600 });
  await expect(page.getByText("Menu")).toBeVisible();
});

test("a link loads a document", async ({ page, open }) => {
  const swap = `onclick="history.pushState({}, '', href); return false"`;
  await open((isBroken) => `<a href="/page2" ${isBroken ? "" : swap}>Next</a>`);
  await page.getByRole("link").click();
  await expect(page).toHaveURL(/page2/);
});

test("a class was set all along", async ({ page, open }) => {
  const button = `<button onclick="document.documentElement.className = 'dark'">Theme</button>`;
  await open((isBroken) => `<html class="${isBroken ? "dark" : ""}">${button}`);
  await page.getByRole("button").click();
  await expect(page.locator("html")).toHaveClass(/dark/);
});

test("a spinner never showed", async ({ page, open }) => {
  const button = `<button onclick="document.querySelector('.busy')?.remove()">Stop</button>`;
  await open((isBroken) => `${button}${isBroken ? "" : '<div class="busy"></div>'}`);
  await page.getByRole("button").click();
  await expect(page.locator("body > .busy")).toHaveCount(0);
});

test("shrugs off the page that comes next", async ({ page, open }) => {
  await open(() => "<h1>First</h1>");
  await page.route("**/next", (route) =>
    route.fulfill({ contentType: "text/html", body: "<h1>Next</h1>" }),
  );
  expect((await page.goto("/page")).ok()).toBe(true);
  await page.goto("/next");
});

test("shrugs off what cannot fool its checks", async ({ page, open }) => {
  const names = ["Ada", "Bob", "Cy", "Di", "Ed", "Flo"].map((name) => `<li>${name}`);
  await open(
    (isOther) => `<h1>Report</h1><p>Of ${isOther ? "2031-01-02" : "2030-11-30"}</p>
      <button onclick="this.hidden = true">Dismiss</button>
      <ol>${names.slice(isOther ? 3 : 0).join("")}</ol>
      ${isOther ? "<p>Left by the first run</p>" : "<vite-error-overlay>Hint</vite-error-overlay>"}`,
  );
  await expect(page.getByRole("heading")).toBeVisible();
  await expect(page.getByText("Error")).toBeHidden();
  await page.getByRole("button").click();
  await expect(page.getByText("Dismiss")).toBeHidden();
  // Neither a dialog nor a closed page holds the test up.
  const opened = page.waitForEvent("dialog");
  page.once("dialog", (dialog) => dialog.dismiss());
  await page.evaluate(() => void setTimeout(() => alert("Hello")));
  expect((await opened).message()).toBe("Hello");
  await page.close();
  expect(page.isClosed()).toBe(true);
});

test("shrugs off a random name and a spinner", async ({ page, open }) => {
  const name = Math.random()
    .toString(36)
    .replace(/[^a-z]/g, "");
  const spinner = `<b id="busy">Loading</b><script>setTimeout(() => busy.remove(), 200)</script>`;
  await open((isOther) => `<h1>Hello ${name}</h1>${isOther ? "" : spinner}`);
  await expect(page.getByText("Error")).toBeHidden();
});

plain.describe("measured", () => {
  let page;
  plain.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
    await page.setContent("<h1>Wide</h1><script>document.body.firstChild.offsetWidth</script>");
  });
  plain.afterAll(() => page.close());
  plain("loads a shared page", () => {});
  plain("finds it loaded", () => {});
});

base.describe("hooked", () => {
  base.beforeAll(async ({ browser }) => {
    const page = await browser.newPage();
    expect(page._channel ? "browser" : "emulator").toBeTruthy();
    await page.close();
  });
  base("asserts on something else first", () => {});
});
