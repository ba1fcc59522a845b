import type { Page } from "@playwright/test";

import { expect, LOG, test } from "./site";

const sees = (page: Page, expected: unknown[]) =>
  expect.poll(() => page.evaluate("seen")).toEqual(expected);

test("scripts run in the standard's order", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script defer src="defer.js"></script><script type="module">log("module " + document.readyState)</script>
      <script src="slow.js?delay=50"></script><script nomodule>log("nomodule")</script><script type="text/x-template">log("data")</script>
      <script>Promise.resolve().then(() => log("microtask")); addEventListener("DOMContentLoaded", () => log("ready"))</script>
      <script async src="async.js?delay=400"></script><body onload="log('load')"><script>log("last")</script>`,
    "/defer.js": "log('defer')",
    "/slow.js": "log('slow ' + document.currentScript.getAttribute('src'))",
    "/async.js": "log('async')",
  });
  const seen = await page.evaluate<string[]>("seen");
  expect(seen.filter((each) => each !== "async")).toEqual([
    "slow slow.js?delay=50",
    "microtask",
    "last",
    "defer",
    "module interactive",
    "ready",
    "load",
  ]);
  expect(seen.slice(0, -1)).toContain("async");
});

test("a script sees only what comes before it", async ({ page, site }) => {
  const count = `<script>log(document.querySelectorAll("p").length)</script>`;
  await site.serve({
    "/": `${LOG}<script>log(document.body)</script></head><body><main><p>a</p>${count}<p>b</p></main>${count}<p>c</p>`,
  });
  await sees(page, [null, 1, 2]);
  await expect(page.locator("p")).toHaveText(["a", "b", "c"]);
});

test("document.write adds to the page being parsed", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<p>a</p><script>document.write("<p>b</p><script src='w.js'><" + "/script>")</script><script>log("after")</script><p>c</p>`,
    "/w.js": "log('written')",
  });
  await sees(page, ["written", "after"]);
  await expect(page.locator("p")).toHaveText(["a", "b", "c"]);
});

test("a custom element that the head defines is upgraded", async ({ page, site }) => {
  await site.serve({
    "/": `<script>customElements.define("x-hi", class extends HTMLElement { connectedCallback() { this.title = "hi" } })</script><div><x-hi>a</x-hi></div>`,
  });
  await expect(page.getByTitle("hi")).toHaveText("a");
});

test("added scripts: inline at once, in order on request, and never through innerHTML", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<body><script>
      const add = (fields) => document.head.appendChild(Object.assign(document.createElement("script"), fields));
      document.body.append(add({ text: "log('inline')" }));
      log("next");
      document.body.appendChild(document.createElement("div")).innerHTML = "<script>log('inert')<" + "/script>";
      add({ src: "a.js?delay=80", async: false, onload: () => log("a loaded") });
      add({ src: "gone.js", async: false, onerror: () => log("gone") });
      add({ src: "b.js", async: false, type: "module", onload: () => (add({}).src = "a.js") });
    </script>`,
    "/a.js": "log('a')",
    "/b.js": "log('b')",
  });
  await sees(page, ["inline", "next", "a", "a loaded", "gone", "b", "a"]);
});

test("a script that throws is reported, and the next one runs", async ({ page, site }) => {
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  await site.serve({
    "/": `${LOG}<script>addEventListener("unhandledrejection", (event) => log(event.reason.message))</script>
      <script>throw new Error("first")</script><script>Promise.reject(new Error("second"))</script>`,
  });
  await sees(page, ["second"]);
  await expect.poll(() => errors).toEqual(["first", "second"]);
});

test("modules: import maps, cycles, top-level await, JSON and import()", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script type="importmap">{"imports": {"a": "/lib/a.js", "lib/": "/lib/"}, "scopes": {"/lib/": {"data": "/lib/data.json"}}}</script>
      <script type="module">import { a } from "a"; log(a()); log((await import("lib/b.js")).path)</script>
      <script>addEventListener("load", () => import("./lib/a.js").then(() => import("./gone.js")).catch((error) => setTimeout(log, 100, error.name)))</script>`,
    "/lib/a.js": "import { b } from './b.js'; log('once'); export const a = () => b",
    "/lib/b.js":
      "import 'a'; import data from 'data' with { type: 'json' }; export const b = await data.name, path = new URL(import.meta.url).pathname",
    "/lib/data.json": '{"name": "json"}',
  });
  await sees(page, ["once", "json", "/lib/b.js", "TypeError"]);
});

test("a script of the wrong type, or a module of another origin, does not run", async ({
  page,
  site,
}) => {
  const body = "log('ran')";
  await site.serve({
    "/": `${LOG}<script src="sniffed" onerror="log('nosniff')"></script><script src="${site.other}/a.js"></script>
      <script type="module" src="plain" onerror="log('type')"></script><script type="module" src="${site.other}/a.js" onerror="log('cors')"></script>`,
    "/sniffed": { body, headers: { "x-content-type-options": "nosniff" } },
    "/plain": body,
    "/a.js": body,
  });
  await expect.poll(() => page.evaluate("seen.sort()")).toEqual(["cors", "nosniff", "ran", "type"]);
});

test("a Content Security Policy decides which scripts run", async ({ page, site }) => {
  const body = `<script nonce="n">var seen = []; function log(text) { seen.push(text) }</script>
    <script>log("inline")</script><script src="/own.js"></script><script src="${site.other}/other.js"></script>
    <script nonce="n">document.head.append(Object.assign(document.createElement("script"), { src: "${site.other}/added.js" }))</script>`;
  const policies = {
    "default-src 'self' 'nonce-n' 'unsafe-inline'": ["own"],
    "default-src 'none'; script-src 'nonce-n' 'strict-dynamic' 'self'": ["added"],
    [`script-src 'unsafe-inline' ${site.other}/other.js`]: ["inline", "other"],
  };
  const scripts = ["own", "other", "added"].map((name) => [`/${name}.js`, `log("${name}")`]);
  for (const [policy, expected] of Object.entries(policies)) {
    const headers = { "content-security-policy": policy };
    await site.serve({ "/": { body, headers }, ...Object.fromEntries(scripts) });
    await sees(page, expected);
  }
});

test("handlers: this, the form's names, return false and javascript: links", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<form onsubmit="log(elements.city.value); return false"><input name="city" value="Oslo"><button onclick="log(this.localName + ' ' + event.type + ' ' + form.localName)">Send</button></form>
      <a id="a" href="/away">Stay</a><a href="javascript:log('link%20ran')">Run</a>
      <script>document.getElementById("a").onclick = function () { log(this.id); return false }</script>`,
  });
  for (const text of ["Send", "Stay", "Run"]) await page.getByText(text).click();
  await sees(page, ["button click form", "Oslo", "a", "link ran"]);
  await expect(page).toHaveURL("/");
});

test("a classic worker has its own scope, importScripts, timers and fetch", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<script>const worker = new Worker("w/main.js"), sent = [1, 2]; worker.onmessage = ({ data }) => log(data); worker.postMessage(sent); sent.push(9)</script>`,
    "/w/main.js": `importScripts("sum.js"); addEventListener("message", ({ data }) => setTimeout(async () => postMessage([typeof document, sum(data), await (await fetch("n.json")).json()])))`,
    "/w/sum.js": "function sum(list) { return list.reduce((a, b) => a + b) }",
    "/w/n.json": "7",
  });
  await sees(page, [["undefined", 3, 7]]);
});

test("module and blob workers, their errors, and terminate", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script type="module">
      const next = (worker, type) => new Promise((resolve) => worker.addEventListener(type, (event) => { event.preventDefault(); resolve(event) }));
      log((await next(new Worker("m.js", { type: "module" }), "message")).data);
      log((await next(new Worker("gone.js"), "error")).type);
      const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = ({ data }) => { if (data) postMessage(data); else throw new Error('empty') }"], { type: "text/javascript" })));
      worker.postMessage("");
      log((await next(worker, "error")).message);
      worker.onmessage = () => log("too late");
      worker.terminate();
      worker.postMessage("x");
      setTimeout(log, 50, "end");
    </script>`,
    "/m.js": "import { n } from './n.js'; postMessage(n)",
    "/n.js": "export const n = 5",
  });
  await sees(page, [5, "error", "Uncaught Error: empty", "end"]);
});

test("style sheets: imports, events, and tags that the test adds", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<link rel="stylesheet" href="a.css" onload="log('a')"><link rel="stylesheet" href="gone.css" onerror="log('gone')"><p class="a">a</p><p class="b">b</p><p class="c">c</p><p>d</p>`,
    "/a.css": '@import url("sub/b.css"); @import "c.css" print;',
    "/sub/b.css": ".a { display: none }",
    "/c.css": ".c { display: none }",
    "/s.js": "log('tag')",
  });
  await page.addStyleTag({ content: ".b { display: none }" });
  await expect(page.locator("p:visible")).toHaveText(["c", "d"]);
  await page.addStyleTag({ url: "/c.css" });
  await page.addScriptTag({ url: "/s.js" });
  await expect(page.locator("p:visible")).toHaveText(["d"]);
  await expect(page.addScriptTag({ url: "/gone.js" })).rejects.toThrow();
  expect(await page.evaluate("seen.sort()")).toEqual(["a", "gone", "tag"]);
});

test("a script that comes again has its latest text, and imports into its own page", async ({
  page,
  site,
}) => {
  for (const type of ["text/javascript", "module"])
    for (const [time, word] of [
      [1700000000001, "one"],
      [1700000000002, "one"],
      [1700000000003, "two"],
      [1700000000003, "six"],
    ]) {
      await site.serve({
        "/": `${LOG}<script type="${type}" src="a.js?v=${time}"></script>`,
        "/a.js": `log("${word}"); log(/v=(\\d+)/.exec(new Error().stack)[1]);
          Promise.all([import("./b.js"), new Function('return import("/b.js")')()])
            .then((all) => log(all.every(({ page }) => page === window)))`,
        "/b.js": "export const page = window",
      });
      await sees(page, [word, String(time), true]);
    }
});

test("a classic script's encoding: its mark, its header, its attribute, then its page's", async ({
  page,
  site,
}) => {
  const script = (type: string, mark = "") => ({
    body: `${mark}log("é")`,
    headers: { "content-type": `text/javascript${type}` },
  });
  await site.serve({
    "/": {
      body: `${LOG}<script src=marked.js></script><script src=named.js charset=koi8-r></script>
        <script src=bare.js charset=koi8-r></script><script src=plain.js></script><script src=unknown.js></script>
        <script type=module src=latin.js></script><script type=module src=module.js></script>`,
      headers: { "content-type": "text/html; charset=windows-1252" },
    },
    "/marked.js": script("; charset=iso-8859-1", "\ufeff"),
    "/named.js": script("; charset=utf-8"),
    "/module.js": script(""),
    "/bare.js": script(""),
    "/plain.js": script(""),
    "/unknown.js": script("; charset=nonsense"),
    "/latin.js": script("; charset=iso-8859-1"),
  });
  await sees(page, ["é", "é", "ц╘", "Ã©", "Ã©", "Ã©", "é"]);
});

test("a style's keyword may be in upper case", async ({ page, site }) => {
  await site.serve({ "/": "<style>p { DISPLAY: NONE }</style><p>a</p>" });
  await expect(page.locator("p")).toBeHidden();
});

test("a service worker for push messages becomes active", async ({ page, site }) => {
  await site.serve({
    "/": "x",
    "/sw.js": `importScripts("push.js"); addEventListener("activate", (event) => event.waitUntil(clients.claim()))`,
    "/push.js": `self.addEventListener("push", () => registration.showNotification("News"))`,
  });
  const states = await page.evaluate(async () => {
    const { serviceWorker } = navigator;
    const claimed = new Promise((done) => serviceWorker.addEventListener("controllerchange", done));
    const registration = await serviceWorker.register("sw.js");
    const worker = registration.installing!;
    const seen: unknown[] = [worker.state, serviceWorker.controller];
    await new Promise<void>((done) =>
      worker.addEventListener("statechange", () => {
        seen.push(worker.state);
        if (worker.state === "activated") done();
      }),
    );
    await claimed;
    return [...seen, (await serviceWorker.ready) === registration];
  });
  expect(states).toEqual(["installing", null, "installed", "activating", "activated", true]);
  await page.reload();
  const script = await page.evaluate("navigator.serviceWorker.controller.scriptURL");
  expect(script).toBe(`${site.origin}/sw.js`);
});
