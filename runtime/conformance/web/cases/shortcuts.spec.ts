/** What the emulator does to save time must not show: shared files, cached code and skipped idle time. */

import type { Browser, Page } from "@playwright/test";

import { expect, type File, LOG, test } from "./site";

const seen = (page: Page) => page.evaluate("seen");
const script = (text: string, headers: File["headers"]): File => ({
  body: `log(${JSON.stringify(text)})`,
  headers: { "cache-control": "max-age=31536000, immutable", ...headers },
});
const withScript = (name: string, type = "") => `${LOG}<script ${type} src="${name}"></script>`;

/** `serve` is a write, soon after which no wait is skipped. */
const afterWrite = () => new Promise((resolve) => setTimeout(resolve, 500));

async function visit(browser: Browser, prepare?: (page: Page) => unknown) {
  const page = await browser.newPage();
  await prepare?.(page);
  await page.goto("/");
  const result = await seen(page);
  await page.close();
  return result;
}

test("a new context gets a static file as the server has it now", async ({ site, browser }) => {
  const serve = (file: File) => site.serve({ "/": withScript("a.js"), "/a.js": file });
  await serve(script("old", { etag: '"0123456789"' }));
  expect(await visit(browser)).toEqual(["old"]);
  await serve(script("new", { etag: '"9876543210"' }));
  expect(await visit(browser)).toEqual(["new"]);
  await serve({ status: 401 });
  expect(await visit(browser)).toEqual([]);
});

for (const [name, headers] of Object.entries<File["headers"]>({
  "has one ETag for all": { etag: '"same-for-all-1"' },
  "may not be stored": { etag: '"same-for-all-3"', "cache-control": "no-store" },
  "has a made-up ETag": { etag: '"v1"' },
}))
  test(`a file that ${name} is not given to another user`, async ({ site, browser }) => {
    for (const user of ["ann", "bob"]) {
      await site.serve({ "/": withScript("user.js"), "/user.js": script(user, headers) });
      const cookie = { name: "user", value: user, url: site.origin };
      expect(await visit(browser, (page) => page.context().addCookies([cookie]))).toEqual([user]);
    }
  });

test("the server, routes and listeners see each request for a static file", async ({
  site,
  browser,
}) => {
  await site.serve({ "/": withScript("b.js"), "/b.js": script("b", { etag: '"bbbbbbbbbb"' }) });
  const heard: unknown[] = [];
  const listen = async (page: Page) => {
    await page.route("**/b.js", (route) => {
      heard.push(route.request().headers()["if-none-match"] ?? "route");
      return route.continue();
    });
    page.on("response", (each) => each.url().endsWith("b.js") && heard.push(each.status()));
  };
  expect([await visit(browser, listen), await visit(browser, listen)]).toEqual([["b"], ["b"]]);
  expect(heard).toEqual(["route", 200, "route", 200]);
  expect((await site.requests()).filter(({ path }) => path === "/b.js")).toHaveLength(3);
});

test("each page has its own instance of a module, as the server has it now", async ({
  site,
  page,
}) => {
  for (const word of ["one", "one", "two"]) {
    await site.serve({
      "/": withScript("main.js", "type=module"),
      "/main.js": `import { next } from "./count.js"; log(next()); log((await import("./word.js")).word)`,
      "/count.js": "let count = 0; export const next = () => ++count",
      "/word.js": `export const word = "${word}"`,
    });
    await expect.poll(() => seen(page)).toEqual([1, word]);
  }
});

test("networkidle waits for a request that a timer makes", async ({ site, page }) => {
  await site.serve({
    "/late": `${LOG}<script>setTimeout(() => fetch("/data?delay=100").then(() => log("data")), 300)</script>`,
    "/data": "",
  });
  await afterWrite();
  await page.goto("/late", { waitUntil: "networkidle" });
  expect(await seen(page)).toEqual(["data"]);
});

test("networkidle waits for what an exposed function or a WebSocket brings", async ({
  site,
  page,
}) => {
  await page.exposeFunction("slow", () => new Promise((resolve) => setTimeout(resolve, 200)));
  await site.serve({
    "/binding": `${LOG}<script>slow().then(() => log("answer"))</script>`,
    "/pushed": `${LOG}<script>
      const socket = new WebSocket("/socket");
      socket.onopen = () => socket.send("later");
      socket.onmessage = ({ data }) => data === "news" && log(data);
    </script>`,
  });
  await afterWrite();
  await page.goto("/binding", { waitUntil: "networkidle" });
  expect(await seen(page)).toEqual(["answer"]);
  await page.goto("/pushed", { waitUntil: "networkidle" });
  expect(await seen(page)).toEqual(["news"]);
});

test("networkidle lets 500 ms pass, for the page and since a write", async ({ site, page }) => {
  await site.serve({ "/": `${LOG}<script>var start = Date.now()</script>` });
  const written = Date.now();
  await page.request.post("/save");
  await page.reload({ waitUntil: "networkidle" });
  expect(Date.now() - written).toBeGreaterThanOrEqual(490);
  await page.reload({ waitUntil: "networkidle" });
  expect(await page.evaluate("Date.now() - start")).toBeGreaterThanOrEqual(490);
});

test("a sleep after networkidle outlasts the same timers", async ({ site, page }) => {
  await site.serve({ "/timer": `${LOG}<script>setTimeout(() => log("due"), 750)</script>` });
  await afterWrite();
  await page.goto("/timer", { waitUntil: "networkidle" });
  await page.waitForTimeout(400);
  expect(await seen(page)).toEqual(["due"]);
});

test("fails with toHaveCount: a job goes wrong during a sleep", async ({ site, page }) => {
  const job = (body: string) => ({ "/job": body, "POST /start": "" });
  await site.serve(job(`<script>fetch("/start", { method: "POST" })</script>`));
  await page.goto("/job", { waitUntil: "networkidle" });
  setTimeout(() => site.serve(job("<p role=alert>The job failed")), 3000);
  await page.waitForTimeout(4000);
  await page.reload();
  await expect(page.getByRole("alert")).toHaveCount(0, { timeout: 100 });
});

const IMPORTERS = {
  "a module": `<script type="module" src="own.js"></script>`,
  "evaluated text": `<script>window.load = (0, eval)("() => import('/counter.js')")</script>`,
  "a new Function": `<script>window.load = new Function("return import('/counter.js')")</script>`,
};
const LOADS = "load().then((module) => module.owner)";

for (const [name, importer] of Object.entries(IMPORTERS))
  test(`import() in ${name} loads into its own page, of any that share the code`, async ({
    site,
    browser,
  }) => {
    await site.serve({
      "/": importer,
      "/own.js": "window.load = () => import(import.meta.resolve('./counter.js'))",
      "/counter.js": "export const owner = location.hash",
    });
    const open = async (hash: string) => {
      const page = await browser.newPage();
      await page.goto(`/${hash}`);
      return page;
    };
    for (const hash of ["#1", "#2", "#3"]) {
      const page = await open(hash);
      expect(await page.evaluate(LOADS)).toBe(hash);
      await page.close();
    }
    const pages = [await open("#4"), await open("#5")];
    expect(await Promise.all(pages.map((page) => page.evaluate(LOADS)))).toEqual(["#4", "#5"]);
    await Promise.all(pages.map((page) => page.close()));
  });

test("a form's controls and a control's labels follow each change", async ({ page }) => {
  await page.setContent(`<form id="f"><input id="a"></form><label for="b"></label><input id="b">`);
  const counts = () => page.evaluate("[f.elements.length, f.length, a.labels.length]");
  expect(await counts()).toEqual([1, 1, 0]);
  await page.evaluate(`b.setAttribute("form", "f"); b.previousSibling.htmlFor = "a"`);
  expect(await counts()).toEqual([2, 2, 1]);
  await page.evaluate(`b.previousSibling.remove(); b.remove()`);
  expect(await counts()).toEqual([1, 1, 0]);
});

test("a page's time counts from the start of its navigation", async ({ site, page }) => {
  await site.serve({ "/slow": "<p>Late" });
  await page.goto("/slow?delay=300");
  const times = `[performance.now(), performance.getEntriesByType("navigation")[0].responseStart]`;
  expect(Math.min(...(await page.evaluate<number[]>(times)))).toBeGreaterThan(290);
});

test("import() works in a handler attribute and a timer's text", async ({ site, page }) => {
  await site.serve({
    "/": `${LOG}<button onclick="import('./a.js')">Go</button><script>setTimeout("import('./b.js')")</script>`,
    "/a.js": `log("handler")`,
    "/b.js": `log("timer")`,
  });
  await expect.poll(() => seen(page)).toEqual(["timer"]);
  await page.getByRole("button").click();
  await expect.poll(() => seen(page)).toEqual(["timer", "handler"]);
});

for (const type of ["", "type=module"])
  test(`a removed frame's script ${type} imports nothing into the next frame`, async ({
    site,
    page,
  }) => {
    await site.serve({
      "/": LOG,
      "/frame": `<script ${type} src="own.js"></script>`,
      "/own.js": "window.load = () => import('/late.js')",
      "/late.js": "parent.log('ran')",
    });
    await page.evaluate(`(async () => {
      const add = () => new Promise((loaded) => document.body.append(
        Object.assign(document.createElement("iframe"), { src: "/frame", onload: (event) => loaded(event.target) })));
      const first = await add();
      const { load } = first.contentWindow;
      first.remove();
      await add();
      await Promise.race([load().catch(() => {}), new Promise((resolve) => setTimeout(resolve, 300))]);
    })()`);
    expect(await seen(page)).toEqual([]);
  });

test("a pop-up's script goes on after it has called close()", async ({ site, page }) => {
  await site.serve({
    "/": LOG,
    "/popup": `<script>close(); opener.postMessage(location.search, "*")</script>`,
  });
  await page.evaluate(`onmessage = ({ data }) => log(data); void open("/popup?code")`);
  await expect.poll(() => seen(page)).toEqual(["?code"]);
});

test("a closed page refuses calls, and has no response bodies", async ({ site, page }) => {
  await site.serve({ "/": "<p>Text" });
  const response = await page.goto("/");
  await page.close();
  const calls = [response!.text(), page.screenshot(), page.bringToFront(), page.addInitScript("1")];
  const results = await Promise.allSettled([...calls, page.exposeFunction("f", () => {})]);
  expect(results.filter(({ status }) => status === "fulfilled")).toEqual([]);
});
