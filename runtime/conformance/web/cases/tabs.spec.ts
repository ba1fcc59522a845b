import { expect, LOG, test } from "./site";

test("a link is followed after every listener, and a control inside it may keep the click", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<a href="/away" id="drive">Drive</a><a href="#box"><input type="checkbox"></a><a href="#button"><button>Go</button></a>
      <script>addEventListener("click", ({ target }) => target.id && addEventListener("click", (event) => {
        log(event.defaultPrevented); event.preventDefault() }, { once: true }), true)</script>`,
  });
  await page.getByText("Drive").click();
  await page.getByRole("checkbox").click();
  expect([page.url(), await page.evaluate("seen")]).toEqual([`${site.origin}/`, [false]]);
  await page.getByRole("button").click();
  await expect(page).toHaveURL("/#button");
  await page.setContent("<script>log('again')</script><h1>New</h1>");
  expect([page.url(), await page.evaluate("seen")]).toEqual([
    `${site.origin}/#button`,
    [false, "again"],
  ]);
});

test("a redirect during load ends that page, and limits run during a navigation", async ({
  page,
  site,
}) => {
  await site.serve({
    "/first": `<script>location.href = "/second"</script><script>sessionStorage.late = 1; location.href = "/third"</script>`,
    "/second": { body: `<a href="/slow">Slow</a>`, delay: 30 },
    "/slow": { delay: 600 },
  });
  const response = await page.goto("/first");
  expect([response?.url(), page.url()]).toEqual([`${site.origin}/first`, `${site.origin}/second`]);
  expect(await page.evaluate("[history.length, sessionStorage.late]")).toEqual([2, undefined]);
  await expect(page.getByText("Slow").click({ timeout: 200 })).rejects.toThrow("Timeout 200ms");
  page.setDefaultTimeout(100);
  await expect(page.goto("/slow?again")).rejects.toThrow("page.goto: Timeout 100ms");
});

test("a form is sent once for each task, and gets its values back", async ({ page, site }) => {
  await site.serve({
    "/": `<form method="post" action="/save"><input name="a"><input name="b" autocomplete="off"><input type="checkbox">
      <button onclick="form.submit()">Twice</button></form>`,
    "POST /save": { body: "Saved", delay: 30 },
  });
  for (const name of ["a", "b"]) await page.locator(`[name=${name}]`).fill("typed");
  await page.getByRole("checkbox").check();
  await page.getByText("Twice").click();
  await page.waitForURL("/save");
  expect((await site.requests()).filter(({ method }) => method === "POST")).toHaveLength(1);
  await page.goBack();
  await expect(page.locator("[name=a]")).toHaveValue("typed");
  await expect(page.locator("[name=b]")).toHaveValue("");
  await expect(page.getByRole("checkbox")).toBeChecked();
  await page.reload();
  await expect(page.locator("[name=a]")).toHaveValue("");
});

test("a double click sends a slow form twice", async ({ page, site }) => {
  await site.serve({
    "/": `<form method="post" action="/save"><button>Pay</button></form>`,
    "POST /save": { body: "Saved", delay: 300 },
  });
  await page.getByText("Pay").dblclick({ delay: 30 });
  await expect(page.getByText("Saved")).toBeVisible();
  expect((await site.requests()).filter(({ method }) => method === "POST")).toHaveLength(2);
});

test("targets, openers and a link's own referrer policy", async ({ page, site, context }) => {
  await site.serve({
    "/": `<base target="side"><a href="/a">A</a><a href="/b" referrerpolicy="origin">B</a><a href="/a" target="_blank">C</a>
      <a href="/a" target="_blank" rel="noreferrer">D</a><a href="/apart" target="_blank" rel="opener">E</a>`,
    "/a": "a",
    "/b": "b",
    "/apart": { headers: { "cross-origin-opener-policy": "same-origin" } },
  });
  const open = async (text: string) => {
    const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText(text).click()]);
    await popup.waitForURL(/^http/);
    return popup;
  };
  const facts = "[name, !!opener, document.referrer.length > 0]";
  const side = await open("A");
  expect(await side.evaluate(facts)).toEqual(["side", true, true]);
  await page.getByText("B").click();
  await side.waitForURL("/b");
  expect([context.pages().length, await side.opener()]).toEqual([2, page]);
  expect(await (await open("C")).evaluate(facts)).toEqual(["", false, true]);
  expect(await (await open("D")).evaluate(facts)).toEqual(["", false, false]);
  expect(await (await open("E")).evaluate(facts)).toEqual(["", false, true]);
});

test("a dismissed beforeunload dialog keeps the page", async ({ page, site }) => {
  await site.serve({
    "/": `<script>onbeforeunload = (event) => event.preventDefault()</script><a href="/away">Away</a>`,
    "/away": "Gone",
  });
  const asked = new Promise((resolve) =>
    page.once("dialog", (dialog) => dialog.dismiss().then(() => resolve(dialog.type()))),
  );
  await page.getByText("Away").click({ noWaitAfter: true });
  expect([await asked, page.url()]).toEqual(["beforeunload", `${site.origin}/`]);
  await page.goto("/away");
});

test("frames load, talk to their parent, and can be acted in", async ({ page, site }) => {
  const child = `<input><button onclick="parent.postMessage(document.querySelector('input').value, '*')">Send</button>`;
  await site.serve({
    "/": `${LOG}<script>onmessage = ({ data, origin, source }) => log([data, origin, source === frames[0]]);
      onload = () => log([length, frames[1].document.body.textContent, document.querySelector("iframe").contentDocument])</script>
      <iframe name="pay" src="${site.other}/child"></iframe><iframe srcdoc="<p>Inline"></iframe><iframe hidden></iframe>
      <iframe src="/refused"></iframe><a href="/next" target="pay">Next</a>`,
    "/child": child,
    "/refused": { body: "Secret", headers: { "x-frame-options": "deny" } },
    "/next": "<h1>Next</h1>",
  });
  const pay = page.frameLocator("[name=pay]");
  await pay.getByRole("textbox").click();
  await page.keyboard.type("42");
  await pay.getByText("Send").click();
  await expect
    .poll(() => page.evaluate("seen"))
    .toEqual([
      [4, "Inline", null],
      ["42", site.other, true],
    ]);
  expect(
    page
      .frames()
      .slice(1, 4)
      .map((frame) => frame.url()),
  ).toEqual([`${site.other}/child`, "about:srcdoc", "about:blank"]);
  expect(await page.frames()[4].content()).not.toContain("Secret");
  const [request] = await Promise.all([
    page.waitForRequest("/next"),
    page.getByText("Next").click(),
  ]);
  expect(request.frame()).toBe(page.frame("pay"));
  await expect(pay.getByRole("heading")).toHaveText("Next");
});

test("bindings, console messages and a route's headers", async ({ page, site }) => {
  await page.exposeFunction("add", (a: number, b: number) => a + b);
  await page.route("**/api", (route) =>
    route.continue({ headers: { "x-test": "1", cookie: "forged=1" } }),
  );
  await site.serve({
    "/": "<script>document.cookie = 'real=1'</script>",
    "/api": { status: 302, headers: { location: "/end" } },
  });
  const logged = page.waitForEvent("console", (message) => message.type() === "info");
  await page.evaluate(
    "fetch('/api').then(async () => console.info(await add(1, 2), { a: [1], b: 'c' }, [null]))",
  );
  expect((await logged).text()).toBe("3 {a: Array(1), b: c} [null]");
  expect((await site.requests()).at(-1)).toMatchObject({
    path: "/end",
    headers: { "x-test": "1", cookie: "real=1" },
  });
});

test.describe("on a phone", () => {
  test.use({
    isMobile: true,
    viewport: { width: 390, height: 800 },
    timezoneId: "Pacific/Chatham",
  });

  test("the viewport tag sets the layout's width, and the zone is only the page's", async ({
    page,
    site,
  }) => {
    const tag = (content: string) => `<meta name="viewport" content="${content}">`;
    await site.serve({
      "/none": "<p>",
      "/device": tag("width=device-width, initial-scale=1"),
      "/fixed": tag("width=600"),
    });
    for (const [path, width] of Object.entries({ "/none": 980, "/device": 390, "/fixed": 600 })) {
      await page.goto(path);
      expect(
        await page.evaluate(
          `matchMedia("(min-width: ${width - 1}px) and (max-width: ${width + 1}px)").matches`,
        ),
      ).toBe(true);
    }
    expect(Intl.DateTimeFormat().resolvedOptions().timeZone).not.toBe("Pacific/Chatham");
  });
});

const covered = test.extend<{ coverage: void }>({
  coverage: [
    async ({ page }, use) => {
      await page.coverage.startJSCoverage();
      await use();
      JSON.stringify([...(await page.coverage.stopJSCoverage())]);
    },
    { auto: true },
  ],
});

covered("a fixture may collect coverage", async ({ page, site }) => {
  await site.serve({ "/": "<h1>Shop</h1>" });
  await expect(page.getByRole("heading")).toHaveText("Shop");
});
