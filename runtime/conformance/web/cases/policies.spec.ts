import { createHash } from "node:crypto";

import { expect, LOG, test } from "./site";

const hash = (text: string) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

test("a Content Security Policy blocks, reports, and spares the test", async ({ page, site }) => {
  const allowed = ".b { display: none }";
  await site.serve({
    "/": {
      body: `<!doctype html><script nonce=n>var seen = [], log = (text) => seen.push(text);
        addEventListener("securitypolicyviolation", (event) => log(event.disposition + " " + event.effectiveDirective))</script>
        <meta http-equiv=content-security-policy content="img-src 'none'"><style>.a { display: none }</style><style>${allowed}</style>
        <p class=a>a</p><p class=b>b</p><p style="display: none" onclick="log('clicked')">c</p><p id=d>d</p><img src=a.png>
        <script nonce=n>d.style.display = "none"; fetch("${site.other}/a").catch(({ name }) => log(name)); fetch("/reported");
        try { new Function("") } catch ({ name }) { log(name) }</script>`,
      headers: {
        "content-security-policy": `default-src 'self'; script-src 'nonce-n'; style-src '${hash(allowed)}'`,
        "content-security-policy-report-only": `connect-src ${site.other}; report-uri /report`,
      },
    },
  });
  await expect(page.locator("p:visible")).toHaveText(["a", "c"]);
  await page.getByText("c").click();
  const blocked = "connect-src img-src script-src script-src-attr style-src-attr style-src-elem";
  await expect
    .poll(() => page.evaluate(`eval("[...new Set(seen)].sort()")`))
    .toEqual([
      "EvalError",
      "TypeError",
      ...blocked.split(" ").map((name) => `enforce ${name}`),
      "report connect-src",
    ]);
  await expect
    .poll(async () => (await site.requests()).map(({ path }) => path).sort())
    .toEqual(["/", "/report", "/reported"]);
});

test.describe(() => {
  test.use({ bypassCSP: true });

  test("integrity, crossorigin, CORP and ORB, with the policy bypassed", async ({ page, site }) => {
    const failures: string[] = [];
    page.on("requestfailed", (request) => failures.push(String(request.failure()?.errorText)));
    const script = (id: string, rest: string) =>
      `<script ${rest} onerror="log('${id}')" onload="log('${id} ran')"></script>`;
    const good = `integrity="${hash(";")}"`;
    await site.serve({
      "/": {
        body: `${LOG}<link rel=stylesheet crossorigin href="${site.foreign}/a.css" onerror="log('cors')"><p>a</p>
          ${script("right", `src=a.js ${good}`)}${script("wrong", `src=a.js?2 integrity="${hash("")}"`)}
          ${script("opaque", `src="${site.foreign}/a.js" ${good}`)}${script("corp", `src="${site.foreign}/own.js"`)}
          ${script("orb", `src="${site.foreign}/page"`)}`,
        headers: { "content-security-policy": "default-src 'none'" },
      },
      "/a.js": ";",
      "/a.css": "p { display: none }",
      "/own.js": { headers: { "cross-origin-resource-policy": "same-site" } },
      "/page": "<!doctype html><p>",
    });
    expect(await page.evaluate("seen.sort().join()")).toBe("corp,cors,opaque,orb,right ran,wrong");
    await expect(page.locator("p")).toBeVisible();
    expect(failures.sort()).toEqual([
      "net::ERR_BLOCKED_BY_ORB",
      "net::ERR_BLOCKED_BY_RESPONSE.NotSameSite",
      "net::ERR_FAILED",
    ]);
  });
});

test("the HTTP cache: freshness, revalidation, Vary, modes and routes", async ({ page, site }) => {
  const fresh = { "cache-control": "max-age=60, must-revalidate" };
  await site.serve({
    "/": { body: "<p>", headers: fresh },
    "/fresh": { body: "a", headers: { ...fresh, vary: "x-kind" } },
    "/tagged": { body: "b", headers: { "cache-control": "no-cache", etag: '"1"' } },
  });
  let known = 1;
  /** What the server sees of each call in turn: "-" for nothing. */
  const asked = async (...calls: [string, RequestInit?][]) => {
    const seen = [];
    for (const call of calls) {
      const text = await page.evaluate(async (args) => (await fetch(...args)).text(), call);
      const request = (await site.requests())[known];
      known += Number(!!request);
      seen.push(text + (request ? (request.headers["if-none-match"] ?? "+") : "-"));
    }
    return seen.join(" ");
  };
  expect(await asked(["/fresh"], ["/fresh"], ["/fresh", { cache: "no-store" }])).toBe("a+ a- a+");
  expect(await asked(["/fresh", { method: "POST" }], ["/fresh"])).toBe("a+ a+");
  expect(await asked(["/fresh", { headers: { "x-kind": "1" } }])).toBe("a+");
  expect(await asked(["/tagged"], ["/tagged"], ["/tagged", { cache: "force-cache" }])).toBe(
    'b+ b"1" b-',
  );
  await page.reload();
  expect((await site.requests())[known++]?.path).toBe("/");
  await page.route("/other", (route) => route.abort());
  expect(await asked(["/fresh"], ["/fresh"])).toBe("a+ a+");
});

test("cookies: Max-Age, prefixes and SameSite", async ({ page, site, context }) => {
  const set = [
    "plain=1",
    "lax=1; SameSite=Lax",
    "strict=1; SameSite=Strict",
    "none=1; SameSite=None; Secure",
  ];
  const dropped = ["__Host-a=1; Path=/", "__Secure-a=1", "old=1; Max-Age=0", "part=1; Partitioned"];
  await site.serve({
    "/": {
      headers: { "set-cookie": [...set, ...dropped, "brief=1; Max-Age=60; SameSite=Strict"] },
    },
    "/third": { headers: { "set-cookie": "third=1" } },
    "/form": `<form method=post action="${site.origin}/posted"><button>Go</button></form><img src="${site.origin}/third">`,
    "/posted": "<h1>Done</h1>",
  });
  const expiry = async () =>
    (await context.cookies()).find(({ name }) => name === "brief")?.expires;
  const first = await expiry();
  await page.goto(`${site.foreign}/form`);
  await page.getByText("Go").click();
  await expect(page.getByText("Done")).toBeVisible();
  const sent = Object.fromEntries(
    (await site.requests()).map(({ path, headers }) => [path, headers.cookie]),
  );
  expect([sent["/third"], sent["/posted"]]).toEqual(["none=1", "plain=1; none=1"]);
  expect(await page.evaluate("document.cookie")).toBe("plain=1; lax=1; strict=1; none=1; brief=1");
  expect(await expiry()).toBe(first);
});
