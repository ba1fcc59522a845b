import type { Page } from "@playwright/test";

import { expect, LOG, test } from "./site";

/** The text of a response, or the name of the error. */
const fetched = (page: Page, url: string, init: RequestInit = {}) =>
  page.evaluate(
    ([address, options]) =>
      fetch(address, options).then(
        (response) => response.text(),
        (error) => error.name,
      ),
    [url, init] as const,
  );
const allow = (headers: Record<string, string>) => ({
  body: "ok",
  headers: Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [`access-control-${name}`, value]),
  ),
});

test("CORS: who may read a response", async ({ page, site }) => {
  await site.serve({
    "/": "<p>",
    "/none": "ok",
    "/any": allow({ "allow-origin": "*" }),
    "/us": allow({ "allow-origin": site.origin }),
    "/them": allow({ "allow-origin": site.other }),
    "/trusting": allow({ "allow-origin": site.origin, "allow-credentials": "true" }),
    "/moved": { status: 302, headers: { location: `${site.other}/none` } },
  });
  const read = (credentials: RequestCredentials) =>
    Promise.all(
      ["none", "any", "us", "them", "trusting"].map((path) =>
        fetched(page, `${site.other}/${path}`, { credentials }),
      ),
    );
  expect(await read("same-origin")).toEqual(["TypeError", "ok", "ok", "TypeError", "ok"]);
  expect(await read("include")).toEqual(["TypeError", "TypeError", "TypeError", "TypeError", "ok"]);
  expect(await fetched(page, `${site.other}/none`, { mode: "no-cors" })).toBe("");
  expect(await fetched(page, `${site.other}/any`, { mode: "same-origin" })).toBe("TypeError");
  expect(await fetched(page, "/moved")).toBe("TypeError");
});

test("CORS: a preflight comes first, and can refuse", async ({ page, site }) => {
  await site.serve({
    "/": "<p>",
    "OPTIONS /a": allow({ "allow-origin": "*", "allow-methods": "PUT", "allow-headers": "X-One" }),
    "/a": allow({ "allow-origin": "*" }),
  });
  const send = (init: RequestInit) => fetched(page, `${site.other}/a`, init);
  expect(await send({ method: "DELETE" })).toBe("TypeError");
  expect(await send({ method: "POST", headers: { "content-type": "application/json" } })).toBe(
    "TypeError",
  );
  expect(await send({ method: "POST", body: "plain" })).toBe("ok");
  expect(await send({ method: "PUT", headers: { "x-one": "1" } })).toBe("ok");
  const methods = (await site.requests()).map(({ method }) => method);
  expect(methods).toEqual(["GET", "OPTIONS", "OPTIONS", "POST", "OPTIONS", "PUT"]);
});

test("CORS: only exposed headers can be read", async ({ page, site }) => {
  const { headers } = allow({ "allow-origin": "*", "expose-headers": "X-Shown" });
  await site.serve({
    "/": "<p>",
    "/a": { headers: { ...headers, "x-shown": "1", "x-hidden": "2" } },
  });
  const read = (url: string) =>
    page.evaluate(async (address) => {
      const { headers: got } = await fetch(address);
      return [got.get("x-shown"), got.get("x-hidden")];
    }, url);
  expect(await read(`${site.other}/a`)).toEqual(["1", null]);
  expect(await read("/a")).toEqual(["1", "2"]);
});

test("CORS: a routed response is readable unless it says otherwise", async ({ page, site }) => {
  await site.serve({ "/": "<p>" });
  await page.route("**/plain", (route) => route.fulfill({ body: "ok" }));
  await page.route("**/any", (route) => route.fulfill(allow({ "allow-origin": "*" })));
  const init = { method: "PUT", credentials: "include" } as const;
  expect(await fetched(page, `${site.other}/plain`, init)).toBe("ok");
  expect(await fetched(page, `${site.other}/any`, { method: "PUT" })).toBe("ok");
  const failed = page.waitForEvent("requestfailed");
  expect(await fetched(page, `${site.other}/any`, init)).toBe("TypeError");
  expect((await failed).failure()?.errorText).toBe("net::ERR_FAILED");
  expect(await site.requests()).toHaveLength(1);
});

test("cookies go where credentials and SameSite let them", async ({ page, site, context }) => {
  await site.serve({ "/": { body: "<p>", headers: { "set-cookie": ["a=1; HttpOnly", "b=2"] } } });
  await context.addCookies([{ name: "c", value: "3", url: site.foreign }]);
  await fetched(page, "/own");
  await fetched(page, "/omitted", { credentials: "omit" });
  await fetched(page, `${site.other}/default`);
  await fetched(page, `${site.other}/included`, { credentials: "include" });
  await fetched(page, `${site.foreign}/foreign`, { credentials: "include" });
  const cookies = (await site.requests()).slice(1).map(({ headers }) => headers.cookie);
  expect(cookies).toEqual(["a=1; b=2", undefined, undefined, "a=1; b=2", undefined]);
  expect(await page.evaluate("document.cookie")).toBe("b=2");
});

test("fetch follows redirects, which routes do not see", async ({ page, site }) => {
  await site.serve({
    "/": "<p>",
    "/a": { status: 307, headers: { location: "/b", "set-cookie": "hop=1" } },
    "/b": { status: 303, headers: { location: "/c" } },
    "/c": { body: "zipped", headers: { "content-encoding": "gzip" } },
  });
  await page.route("**/c", (route) => route.abort());
  const result = await page.evaluate(async () => {
    const response = await fetch("/a", { method: "POST", body: "x" });
    const manual = await fetch("/b", { redirect: "manual" });
    return [response.url, response.redirected, await response.text(), manual.type, manual.status];
  });
  expect(result).toEqual([`${site.origin}/c`, true, "zipped", "opaqueredirect", 0]);
  const hops = (await site.requests())
    .slice(1, 4)
    .map(({ method, body, headers }) => [method, body, headers.cookie]);
  expect(hops).toEqual([
    ["POST", "x", undefined],
    ["POST", "x", "hop=1"],
    ["GET", "", "hop=1"],
  ]);
});

test("XMLHttpRequest: states, JSON, CORS, timeout and abort", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script type="module">
      const send = (url, prepare = () => {}) => new Promise((resolve) => {
        const xhr = new XMLHttpRequest();
        xhr.open("GET", url);
        for (const type of ["error", "timeout", "abort"]) xhr.addEventListener(type, () => log(type + " " + xhr.status));
        xhr.onload = function () { log([this.status, this.response, new URL(this.responseURL).pathname]) };
        xhr.onloadend = resolve;
        prepare(xhr);
        xhr.send();
      });
      await send("/moved", (xhr) => { xhr.responseType = "json"; xhr.onreadystatechange = () => log(xhr.readyState) });
      await send("${site.other}/any", (xhr) => (xhr.withCredentials = true));
      await send("/a.json?delay=2000", (xhr) => (xhr.timeout = 20));
      await send("/a.json?delay=2000", (xhr) => setTimeout(() => xhr.abort()));
    </script>`,
    "/moved": { status: 302, headers: { location: "/a.json" } },
    "/a.json": '{"a": 1}',
    "/any": allow({ "allow-origin": "*" }),
  });
  await expect
    .poll(() => page.evaluate("seen"))
    .toEqual([2, 3, 4, [200, { a: 1 }, "/a.json"], "error 0", "timeout 0", "abort 0"]);
});

test("a response arrives piece by piece, until it is aborted", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script type="module">
      window.stop = new AbortController();
      const reader = (await fetch("/s.json", stop)).body.pipeThrough(new TextDecoderStream()).getReader();
      try { for (;;) log((await reader.read()).value) } catch (error) { log(error.name) }
    </script>`,
    "/s.json": { body: "one", stream: true },
  });
  await expect.poll(() => page.evaluate("seen")).toEqual(["one"]);
  await site.push("two");
  await expect.poll(() => page.evaluate("seen")).toEqual(["one", "two"]);
  await page.evaluate("stop.abort()");
  await expect.poll(() => page.evaluate("seen")).toEqual(["one", "two", "AbortError"]);
});

test("server-sent events, from the server and from a route", async ({ page, site }) => {
  const headers = { "content-type": "text/event-stream" };
  await page.route("**/routed", (route) => route.fulfill({ headers, body: "data: routed\n\n" }));
  await site.serve({
    "/": `${LOG}<script>const source = new EventSource("/events"); source.onmessage = ({ data }) => log(data);
      source.addEventListener("named", () => (new EventSource("/routed").onmessage = ({ data, target }) => { log(data); target.close() }))</script>`,
    "/events": { headers, body: "data: a\ndata: b\n\n", stream: true },
  });
  await expect.poll(() => page.evaluate("seen")).toEqual(["a\nb"]);
  await site.push("event: named\ndata: c\n\n");
  await expect.poll(() => page.evaluate("seen")).toEqual(["a\nb", "routed"]);
});

test("WebSocket: cookies, text, bytes and closing", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script>document.cookie = "a=1"; const socket = new WebSocket("ws://" + location.host); socket.binaryType = "arraybuffer";
      socket.onopen = () => { socket.send(5); socket.send(new Uint8Array([1, 2])); socket.send("bye") };
      socket.onmessage = ({ data }) => log(data instanceof ArrayBuffer ? [...new Uint8Array(data)] : data);
      socket.onclose = ({ code, reason }) => log([code, reason, socket.readyState])</script>`,
  });
  await expect
    .poll(() => page.evaluate("seen"))
    .toEqual(["cookie: a=1", "5", [1, 2], [4000, "done", 3]]);
});

test("HTML that a request reads as text is UTF-8", async ({ page, site }) => {
  await site.serve({
    "/": "<p>x",
    "/part": { body: "<b>é</b>", headers: { "content-type": "text/html" } },
  });
  const text = await page.evaluate(`new Promise((done) => {
    const request = new XMLHttpRequest();
    request.onload = () => done(request.responseText);
    request.open("GET", "/part"); request.send() })`);
  expect(text).toBe("<b>é</b>");
});
