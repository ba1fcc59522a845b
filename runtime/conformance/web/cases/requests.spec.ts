import { request as requests } from "@playwright/test";

import { expect, test } from "./site";

test("page.request shares the page's cookies, and goes round its routes", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": { body: "<p>", headers: { "set-cookie": ["old=1", "kept=2"] } },
    "POST /login": {
      status: 303,
      headers: { location: "/me.json", "set-cookie": ["new=3", "old=; Max-Age=0"] },
    },
    "/me.json": '{"name": "Ada"}',
  });
  await page.route("**/login", (route) => route.abort());
  const response = await page.request.post("/login", {
    form: { user: "ada" },
    params: { next: 1 },
  });
  expect([response.url(), await response.json()]).toEqual([
    `${site.origin}/me.json`,
    { name: "Ada" },
  ]);
  expect(await page.evaluate("document.cookie")).toBe("kept=2; new=3");
  expect((await site.requests())[1]).toMatchObject({
    body: "user=ada",
    headers: { cookie: "old=1; kept=2" },
  });
});

test("request and request.newContext keep cookies of their own", async ({
  request,
  context,
  playwright,
  site,
}) => {
  await site.serve({ "/set": { headers: { "set-cookie": "a=1" } } });
  await request.get("/set");
  const storageState = await request.storageState();
  const signedIn = await requests.newContext({
    storageState,
    extraHTTPHeaders: { "x-role": "admin" },
  });
  const fresh = await playwright.request.newContext();
  for (const each of [request, signedIn, fresh, context.request])
    expect((await each.delete("/gone")).status()).toBe(404);
  const sent = (await site.requests())
    .slice(1)
    .map(({ headers }) => [headers.cookie, headers["x-role"]]);
  expect(sent).toEqual([
    ["a=1", undefined],
    ["a=1", "admin"],
    [undefined, undefined],
    [undefined, undefined],
  ]);
  await signedIn.dispose();
  await expect(signedIn.get("/set")).rejects.toThrow("closed");
});

test("a route can answer with what the client has fetched", async ({ page, site }) => {
  await site.serve({ "/page": "<h1>Real</h1>" });
  await page.route("**/page", async (route) => {
    const response = await page.request.fetch(route.request());
    await route.fulfill({ response, body: (await response.text()).replace("Real", "Changed") });
  });
  await page.goto("/page");
  await expect(page.getByRole("heading")).toHaveText("Changed");
});
