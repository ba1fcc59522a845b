import { expect, LOG, test } from "./site";

test("the parser, custom elements and shadow roots from markup", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script>
      const define = (name) => customElements.define(name, class extends HTMLElement {
        static observedAttributes = ["a"];
        constructor() { super(); log(name + " made " + this.attributes.length) }
        attributeChangedCallback(_, __, value) { log(name + " a=" + value) }
        connectedCallback() { log(name + " connected " + this.childNodes.length + " " + !!this.shadowRoot) }
      });
      define("x-early");
      new MutationObserver((records) => records.some(({ addedNodes }) => addedNodes[0]?.id === "last") && log("observed"))
        .observe(document, { childList: true, subtree: true });
      </script><body><x-early a=1>a</x-early>
      <x-late a=2><template shadowrootmode=open><h1>Shadow</h1><script>log("inside " + document.currentScript)</script></template>b</x-late>
      <noscript><p>Off</p></noscript><table>loose<tr><td>cell</table>
      <script id=last>define("x-late"); Promise.resolve().then(() => log(document.currentScript.id));
      document.write("<b id=open>one"); document.write(" two</b>"); log(document.getElementById("open").textContent)</script>`,
  });
  expect(await page.evaluate("seen")).toEqual([
    "x-early made 0",
    "x-early a=1",
    "x-early connected 0 false",
    "inside null",
    "observed",
    "x-late made 1",
    "x-late a=2",
    "x-late connected 1 true",
    "one two",
    "last",
  ]);
  await expect(page.getByRole("heading")).toHaveText("Shadow");
  await expect(page.locator("p")).toHaveCount(0);
  await expect(page.locator("noscript")).toBeHidden();
  const facts = await page.evaluate(`{
    const markup = "<div><template shadowrootmode=open>x</template></div>", holder = document.createElement("p");
    const rootIn = (node) => node.querySelector("div").shadowRoot?.textContent ?? null;
    const facts = [document.querySelector("table").previousSibling.data, rootIn(Document.parseHTMLUnsafe(markup))];
    holder.innerHTML = markup; facts.push(rootIn(holder));
    holder.setHTMLUnsafe(markup); facts.push(rootIn(holder), holder.firstChild.attachShadow({ mode: "open" }).childNodes.length);
    document.body.append(document.createRange().createContextualFragment("<script>window.ran = 1</script>"));
    [...facts, ran] }`);
  expect(facts).toEqual(["loose", "x", null, "x", 0, 1]);
});

test("document.open keeps the window, drops listeners, and loads again", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<p>Old</p><script>addEventListener("ping", () => log("old")); onclick = () => log("old")</script><script async src=late.js></script>`,
    "/late.js": "document.write('ignored')",
    "/new.js": "log('file ' + document.readyState); onload = () => log('load')",
  });
  await expect(page.locator("p")).toHaveText("Old");
  await page.evaluate(() => {
    document.write("<p>New</p><script>log('inline')</script><script src=new.js></script>");
    document.write("<script>log('after'); dispatchEvent(new Event('ping'))</script>");
    document.close();
  });
  await page.getByText("New").click();
  await expect
    .poll(() => page.evaluate("seen"))
    .toEqual(["inline", "file loading", "after", "load"]);
});

test("the global scope, and the place of an error", async ({ page, site }) => {
  const scripts = [
    "let top = 1",
    "function location() {}",
    "var name = 5, status = null, history = [], length = 2, top = 3; log([name, status, Array.isArray(history), length, top === window])",
    "const origin = 1, open = 2; function close() { return 3 } log([origin, open, window.close()])",
    "log([this, self, globalThis, document.defaultView, (0, eval)('this')].every((each) => each === window))",
  ];
  await site.serve({
    "/": `${LOG}<script>onerror = (message, file, line, column, error) => log(/^Uncaught Syntax/.test(message) ? error instanceof SyntaxError : [message, file.replace(/.*\\//, "/"), line])</script>
      ${scripts.map((text) => `<script>${text}</script>`).join("")}
      <script>throw new Error("inline")</script><script src=a.js></script><script src=bad.js></script><script src="${site.foreign}/a.js"></script><p>Text</p>`,
    "/a.js": "\n\nthrow new TypeError('file')",
    "/bad.js": "let let",
  });
  expect(await page.evaluate("seen")).toEqual([
    true,
    true,
    ["5", "null", false, 2, true],
    [1, 2, 3],
    true,
    ["Uncaught Error: inline", "/", 3],
    ["Uncaught TypeError: file", "/a.js", 3],
    true,
    ["Script error.", "", 0],
  ]);
});

test("module namespaces, attributes and failures", async ({ page, site }) => {
  await site.serve({
    "/": `<script type=module>import * as a from "./a.js"; window.a = a</script>`,
    "/a.js": "import { b } from './b.js'; export let n = await b; export const up = () => n++",
    "/b.js": "import './a.js'; export const b = 1",
    "/then.js": "export function then(resolve) { resolve('unwrapped') }",
    "/throws.js": "throw new RangeError()",
    "/above.js": "import './throws.js'",
    "/lacks.js": "import { none } from './b.js'",
    "/data.json": "[7]",
  });
  const facts = await page.evaluate(`(async () => {
    const name = (file, options) => import(file, options).then(() => "loaded", (error) => error instanceof Error && error.name);
    const same = await import("/a.js"), json = { with: { type: "json" } };
    same.up();
    return [same === a, same.n, a[Symbol.toStringTag], Object.getPrototypeOf(a), Object.keys(a), await import("/then.js"),
      (await import("/data.json", json)).default, await name("/data.json"), await name("/b.js", json),
      await name("/throws.js"), await name("/above.js"), await name("/lacks.js"), await name("/lacks.js")];
  })()`);
  expect(facts).toEqual([
    true,
    2,
    "Module",
    null,
    ["n", "up"],
    "unwrapped",
    [7],
    "TypeError",
    "TypeError",
    "RangeError",
    "RangeError",
    "SyntaxError",
    "SyntaxError",
  ]);
});
