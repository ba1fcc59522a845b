import { readFile } from "node:fs/promises";

import { expect, LOG, test } from "./site";

test("a form posts, is redirected, and can be left and returned to", async ({ page, site }) => {
  await site.serve({
    "/": `<form method="post" action="/save"><input name="city" value="Tromsø"><button>Save</button></form>`,
    "POST /save": { status: 302, headers: { location: "/done", "set-cookie": "flash=saved" } },
    "/done":
      "<h1></h1><script>document.querySelector('h1').textContent = document.cookie + ' ' + new URL(document.referrer).pathname</script>",
  });
  await page.getByRole("button").click();
  await expect(page.getByRole("heading")).toHaveText("flash=saved /");
  await page.reload();
  const [, post, ...rest] = await site.requests();
  expect(post).toMatchObject({
    body: "city=Troms%C3%B8",
    headers: {
      origin: site.origin,
      referer: `${site.origin}/`,
      "sec-fetch-site": "same-origin",
      "sec-fetch-mode": "navigate",
    },
  });
  expect(rest.map(({ method, path }) => `${method} ${path}`)).toEqual(["GET /done", "GET /done"]);
  await page.goBack();
  await expect(page.getByRole("button")).toHaveText("Save");
});

test("a form posts into a new page, with its line breaks as CRLF", async ({ page, site }) => {
  await site.serve({
    "/": `<form method="post" target="_blank"><textarea name="note"></textarea><button>Preview</button></form>`,
    "POST /": "<h1>Preview</h1>",
  });
  await page.getByRole("textbox").fill("a\nb");
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button").click()]);
  await expect(popup.getByRole("heading")).toBeVisible();
  expect((await site.requests())[1]?.body).toBe("note=a%0D%0Ab");
});

test("a form uploads a file", async ({ page, site }) => {
  await site.serve({
    "/": `<form method="post" enctype="multipart/form-data"><input type="file" name="doc"><button>Send</button></form>`,
    "POST /": "<h1>Got it</h1>",
  });
  await page
    .locator("input")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("content") });
  await page.getByText("Send").click();
  await expect(page.getByRole("heading")).toBeVisible();
  expect((await site.requests())[1]?.body).toContain(
    'name="doc"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\ncontent',
  );
});

test("an attachment and an empty answer leave the page where it is", async ({ page, site }) => {
  await site.serve({
    "/": `<a href="/report">Report</a><a href="/nothing">Nothing</a>`,
    "/report": {
      body: "a,b",
      headers: { "content-disposition": "attachment; filename*=UTF-8''%C3%A5r.csv" },
    },
    "/nothing": { status: 204 },
  });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Report").click(),
  ]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([
    "år.csv",
    "a,b",
  ]);
  await page.getByText("Nothing").click();
  await expect(page.getByRole("link")).toHaveCount(2);
  await expect(page).toHaveURL("/");
});

test("refreshes, other encodings, plain text and error pages", async ({ page, site }) => {
  await site.serve({
    "/start": `<meta http-equiv="refresh" content="0; URL='/old'">`,
    "/old": {
      body: '<meta charset="iso-8859-1"><p>blå</p><noscript><p>off</p></noscript>',
      encoding: "latin1",
      headers: { "content-type": "text/html" },
    },
    "/text": { status: 500, body: "<b>raw</b>", headers: { "content-type": "text/plain" } },
  });
  await page.goto("/start");
  await page.waitForURL("/old");
  await expect(page.getByText("blå")).toBeVisible();
  await expect(page.getByText("off")).toBeHidden();
  expect((await page.goto("/text"))?.status()).toBe(500);
  await expect(page.locator("body")).toHaveText("<b>raw</b>");
});

test("a script that the test holds back delays load, and nothing else", async ({ page, site }) => {
  await site.serve({
    "/page": `${LOG}<script async src="a.js"></script><p>Shown</p>`,
    "/a.js": "log('ran')",
  });
  const held = new Promise<() => unknown>(
    (resolve) => void page.route("**/a.js", (route) => resolve(() => route.continue())),
  );
  await expect(page.goto("/page", { waitUntil: "domcontentloaded" })).resolves.toBeTruthy();
  await expect(page.getByText("Shown")).toBeVisible();
  await expect(page.waitForLoadState("load", { timeout: 100 })).rejects.toThrow("Timeout");
  await (
    await held
  )();
  await page.waitForLoadState();
  expect(await page.evaluate("seen")).toEqual(["ran"]);
});

test("pages of one context hear each other, and other contexts nothing", async ({
  page,
  site,
  context,
  browser,
}) => {
  await site.serve({
    "/": `${LOG}<script>const channel = new BroadcastChannel("c"); channel.onmessage = ({ data }) => log(data);
      addEventListener("storage", ({ key, newValue }) => log(key + "=" + newValue))</script>
      <button onclick="localStorage.setItem('k', 'v'); channel.postMessage('hello')">Tell</button>`,
  });
  const [second, apart] = [await context.newPage(), await browser.newPage()];
  for (const each of [second, apart]) await each.goto(site.origin);
  await page.getByRole("button").click();
  await expect.poll(() => second.evaluate("seen.sort()")).toEqual(["hello", "k=v"]);
  for (const each of [page, apart]) expect(await each.evaluate("seen")).toEqual([]);
  await apart.close();
});

test("a link and window.open make new pages", async ({ page, site, context }) => {
  await site.serve({
    "/": `${LOG}<a href="/help" target="_blank">Help</a><button onclick="window.open('/login')">Log in</button>
      <script>addEventListener("message", ({ data }) => log(data))</script>`,
    "/help": "<h1>Manual</h1>",
    "/login": `<button onclick="opener.postMessage('token', location.origin)">Allow</button>`,
  });
  const [help] = await Promise.all([context.waitForEvent("page"), page.getByText("Help").click()]);
  await expect(help.getByRole("heading")).toHaveText("Manual");
  const [login] = await Promise.all([page.waitForEvent("popup"), page.getByText("Log in").click()]);
  await login.getByText("Allow").click();
  await expect.poll(() => page.evaluate("seen")).toEqual(["token"]);
  expect(context.pages()).toHaveLength(3);
});

test("a page that is left becomes hidden", async ({ page, site }) => {
  await site.serve({
    "/": `<script>for (const type of ["pagehide", "visibilitychange"])
      addEventListener(type, () => sessionStorage.setItem("seen", [sessionStorage.getItem("seen"), type, document.hidden].join(" ")))</script>`,
  });
  await page.reload();
  expect(await page.evaluate("sessionStorage.getItem('seen').trim()")).toBe(
    "pagehide false visibilitychange true",
  );
});

test("a referrer policy shortens the referrer, or hides even the origin", async ({
  page,
  site,
}) => {
  const form = '<form method="post" action="/end"><button>Send</button></form>';
  await site.serve({
    "/hidden": {
      headers: { "content-type": "text/html", "referrer-policy": "no-referrer" },
      body: form,
    },
    "/short.html": `<meta name="referrer" content="origin">${form}`,
    "POST /end": "Done",
  });
  for (const path of ["/hidden", "/short.html"]) {
    await page.goto(path);
    await page.getByRole("button").click();
    await page.waitForURL("/end");
  }
  const posts = (await site.requests()).filter(({ method }) => method === "POST");
  expect(posts.map(({ headers }) => [headers.origin, headers.referer])).toEqual([
    ["null", undefined],
    [site.origin, `${site.origin}/`],
  ]);
});

test("a response's headers count for its text, its styles and the site's data", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": "<script>localStorage.k = 1; document.cookie = 'k=1'</script>",
    "/out": {
      headers: { "content-type": "text/html", "clear-site-data": '"cookies", "storage"' },
      body: '<!doctype html><link rel="stylesheet" href="/plain"><b>Un café, un thé</b>',
    },
    "/plain": { headers: { "content-type": "text/plain" }, body: "b { display: none }" },
  });
  await page.goto("/out");
  await expect(page.locator("b")).toBeVisible();
  await expect(page.locator("b")).not.toContainText("café");
  expect(await page.evaluate("[localStorage.length, document.cookie]")).toEqual([0, ""]);
});

test("an error is no download, nor is another origin's page", async ({ page, site }) => {
  await site.serve({
    "/": `<a href="/gone" download>Gone</a><a href="${site.other}/page.html" download>Other</a>`,
    "/gone": { status: 404, headers: { "content-disposition": "attachment" }, body: "No" },
    "/page.html": "<h1>Page</h1>",
  });
  const download = page.waitForEvent("download");
  await page.getByText("Gone").click();
  expect(await (await download).failure()).toBe("canceled");
  await page.getByText("Other").click();
  await expect(page.getByRole("heading")).toHaveText("Page");
});

test("relative addresses follow pushState", async ({ site, page }) => {
  await site.serve({ "/": "<a href=next></a><video poster=p.png></video>" });
  const paths = () =>
    page.evaluate(() =>
      [document.baseURI, document.links[0].href, document.querySelector("video")!.poster].map(
        (url) => new URL(url).pathname,
      ),
    );
  expect(await paths()).toEqual(["/", "/next", "/p.png"]);
  await page.evaluate(() => history.pushState(null, "", "/a/b"));
  expect(await paths()).toEqual(["/a/b", "/a/next", "/a/p.png"]);
  await page.goBack();
  expect(await paths()).toEqual(["/", "/next", "/p.png"]);
});
