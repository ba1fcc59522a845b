import { expect, LOG, test } from "./site";

test("shadow trees have their own styles, and slots decide what shows", async ({ page, site }) => {
  await site.serve({
    "/": `<!doctype html><style>p { display: none } x-card::part(gone) { display: none } .quiet { --note: none }</style>
      <x-card open><b slot=top>1</b><b slot=nowhere>no</b><b class=off>no</b><b slot=folded>no</b><b>2</b></x-card>
      <x-card class=quiet hidden-host><b>no</b></x-card><script>
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(":host([hidden-host]) { display: none } :host(:not([open])) p, ::slotted(.off), .folded { display: none }");
      customElements.define("x-card", class extends HTMLElement {
        constructor() {
          super();
          this.attachShadow({ mode: "open" }).innerHTML = "<style>i { display: var(--note, inline) }</style>" +
            "<slot name=top><b>no</b></slot><slot></slot><p><b>3</b></p><b part=gone>no</b><i><b>4</b></i>" +
            "<div class=folded><slot name=folded></slot></div><slot name=empty><b>5</b></slot>";
          this.shadowRoot.adoptedStyleSheets = [sheet];
        }
      })</script>`,
  });
  const shown = async () => (await page.locator("b:visible").allTextContents()).sort().join("");
  expect(await shown()).toBe("12345");
  expect(await page.locator("x-card").first().innerText()).toBe("12");
  await page.evaluate(`document.querySelector("x-card").className = "quiet";
    document.querySelector("x-card").shadowRoot.querySelector("p").hidden = true`);
  expect(await shown()).toBe("125");
  await page.evaluate(`document.querySelector("x-card").shadowRoot.adoptedStyleSheets.pop(), 0`);
  expect(await shown()).toBe("125nono");
});

test("each edit of a style sheet applies at once", async ({ page, site }) => {
  await site.serve({
    "/a.css": "@media screen { p { display: none } } broken { color red",
    "/": `${LOG}<link rel=stylesheet href=/a.css></head><p>x</p><style>@property --d { syntax: "*"; inherits: false; initial-value: grid }</style><script>
      const [linked, own] = document.styleSheets;
      const [rule] = linked.cssRules[0].cssRules;
      const edits = [() => {}, () => rule.style.display = "flex", () => linked.disabled = true, () => linked.disabled = false,
        () => rule.selectorText = "b", () => own.insertRule("p { display: var(--d) }", 1), () => own.deleteRule(1),
        () => own.ownerNode.textContent = "p { display: table; display: hidden }"];
      for (const edit of edits) { edit(); log(getComputedStyle(document.querySelector("p")).display) }</script>`,
  });
  expect(await page.evaluate("seen.join(' ')")).toBe("none flex block flex block grid block table");
});

test("an animation's last frame, skipped content and a reset decide what shows", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `<!doctype html><style>@keyframes out { to { visibility: hidden } } .out { animation: out 1ms forwards }</style>
      <p class=out>1</p><div style="content-visibility: hidden"><p>2</p></div><p hidden style="all: unset">3</p>`,
  });
  await expect(page.locator("p:visible")).toHaveText(["3"]);
});

test("rules that Chromium drops or finds no container for do not apply", async ({ page, site }) => {
  await site.serve({
    "/a.css": "i { color: red }",
    "/": `<!doctype html><link rel=stylesheet href=${site.foreign}/a.css><style>
      .a, :-moz-any { display: none } .b, ::-moz-selection { display: none } .c, ::-webkit-scrollbar:horizontal { display: none }
      @container box (min-width: 1px) { .d { display: none } }</style>
      <p class=a>1</p><p class=b>2</p><p class=c>no</p><div style="container: box / inline-size"><p class=d>no</p></div>
      <div style="container: card / inline-size"><p class=d>3</p></div><div style="font-size: 0"><p>no</p><p style="font-size: 9px">4</p></div>`,
  });
  await expect(page.locator("p:visible")).toHaveText(["1", "2", "3", "4"]);
  const errors = `[([foreign]) => foreign.cssRules, ([, own]) => own.insertRule("::-moz-focus-inner {}")].map((edit) => {
    try { edit(document.styleSheets) } catch ({ name }) { return name } })`;
  expect(await page.evaluate(errors)).toEqual(["SecurityError", "SyntaxError"]);
});

test("computed values are spelled as in Chromium", async ({ page, site }) => {
  await site.serve({
    "/": `<!doctype html><style>
      :root { --gap: 1rem 2em; --ink: #c00 } main { color: var(--ink); font: bold 20px/1.5 serif }
      p { padding: var(--gap); border: 2px dashed; background: url("data:,") no-repeat rgba(0, 0, 0, .5); text-decoration: line-through;
        font-size: .5em; overflow: hidden; outline-color: red; border-radius: calc(2px * 2) }
    </style><main><p>x</p></main>`,
  });
  const expected = {
    color: "rgb(204, 0, 0)",
    "background-color": "rgba(0, 0, 0, 0.5)",
    "border-top-color": "rgb(204, 0, 0)",
    "border-left-width": "2px",
    "border-radius": "4px",
    padding: "16px 20px",
    "font-size": "10px",
    "font-weight": "700",
    "line-height": "15px",
    "text-decoration-line": "line-through",
    overflow: "hidden",
    position: "static",
    opacity: "1",
    "--ink": "#c00",
  };
  for (const [name, value] of Object.entries(expected))
    await expect(page.locator("p")).toHaveCSS(name, value);
});

test("a page's selectors are read as in Chromium", async ({ page, site }) => {
  await site.serve({
    "/": `<!doctype html><ul id=l><li>1<li class=a><x-y></x-y><li class=a lang=de-AT></ul>`,
  });
  const counts = {
    "li:visible": "SyntaxError",
    "li:first": "SyntaxError",
    "#1a": "SyntaxError",
    "[id=1]": "SyntaxError",
    "> li": "SyntaxError",
    "li[class!=a]": "SyntaxError",
    "": "SyntaxError",
    "ul:has(> .a x-y:not(:defined))": 1,
    ":scope > body li:nth-child(2 of .a):lang(de):empty": 1,
    "[lang=de-AT": 1,
    "li::before, :is(:unknown, #l)": 1,
  };
  for (const [selector, count] of Object.entries(counts)) {
    const found = await page.evaluate((css) => {
      try {
        const list = document.querySelectorAll(css);
        return list instanceof NodeList && [...list].length;
      } catch (error) {
        return (error as Error).name;
      }
    }, selector);
    expect(found, selector).toBe(count);
  }
});

test("a transition's end is heard at the root, and from a shadow tree's own rules", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<style>p { transition: opacity 20ms } .on p { opacity: 0 }</style></head><main><p>x</p></main><div></div><button>Go</button><script>
      const root = document.querySelector("div").attachShadow({ mode: "closed" });
      root.innerHTML = "<style>b { transition: color 20ms } :host(.on) b { color: red }</style><b>y</b>";
      for (const each of [document, root.lastChild]) each.addEventListener("transitionend", (event) => log(event.propertyName));
      document.querySelector("button").onclick = () => document.querySelectorAll("main, div").forEach((each) => each.className = "on")</script>`,
  });
  await page.getByRole("button").click();
  await expect.poll(() => page.evaluate("[...new Set(seen)].sort()")).toEqual(["color", "opacity"]);
});
