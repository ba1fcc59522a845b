import { expect, type Locator, type Page } from "@playwright/test";
import { briefly, gives, passes, rejects } from "./case";

function finds(title: string, html: string, locate: (page: Page) => Locator, ids: string): void {
  const idsOf = (page: Page) =>
    locate(page).evaluateAll((all) => all.map((element) => element.id).join(" "));
  gives(title, html, idsOf, ids);
}

const BUTTONS = `<button id=a>Save</button><button id=b>Save  all</button><button id=c disabled>Cancel</button>`;
const LIST = `<ul id=list><li id=a>Apple <button id=x>Buy</button></li><li id=b class=on>Pear <i id=y>sold</i></li><li id=c hidden>Plum</li></ul>`;

finds(
  "role name by substring, in any case",
  BUTTONS,
  (p) => p.getByRole("button", { name: "save" }),
  "a b",
);
finds(
  "role name, exact",
  BUTTONS,
  (p) => p.getByRole("button", { name: "Save", exact: true }),
  "a",
);
finds("role name by pattern", BUTTONS, (p) => p.getByRole("button", { name: /^save all$/i }), "b");
finds("role, disabled", BUTTONS, (p) => p.getByRole("button", { disabled: true }), "c");
finds(
  "role leaves out what is hidden",
  `<button id=a>A</button><div style="display:none"><button>B</button></div><button aria-hidden=true>C</button><p style="visibility:hidden"><button>D</button></p>`,
  (p) => p.getByRole("button"),
  "a",
);
finds(
  "role, includeHidden",
  LIST,
  (p) => p.getByRole("listitem", { includeHidden: true }),
  "a b c",
);
finds(
  "role, level",
  `<h1 id=a>A</h1><h2 id=b>B</h2><div id=c role=heading aria-level=2>C</div>`,
  (p) => p.getByRole("heading", { level: 2 }),
  "b c",
);
finds(
  "role, checked",
  `<input id=a type=checkbox checked><input type=checkbox><b id=c role=checkbox aria-checked=true>c</b>`,
  (p) => p.getByRole("checkbox", { checked: true }),
  "a c",
);
finds(
  "role, pressed and expanded",
  `<button id=a aria-pressed=true aria-expanded=false>A</button><button aria-pressed=true>B</button>`,
  (p) => p.getByRole("button", { pressed: true, expanded: false }),
  "a",
);
finds(
  "role, selected",
  `<b role=tab>A</b><b id=b role=tab aria-selected=true>B</b>`,
  (p) => p.getByRole("tab", { selected: true }),
  "b",
);
finds(
  "column headers without scope",
  `<table><tr><th id=a>A</th><th id=b>B</th></tr><tr><th>R</th><td>1</td></tr></table>`,
  (p) => p.getByRole("columnheader"),
  "a b",
);
finds(
  "row headers without scope",
  `<table><tr><th id=r>R</th><td>1</td></tr></table>`,
  (p) => p.getByRole("rowheader"),
  "r",
);
finds(
  "flex items put spaces in a name",
  `<button id=a style="display:flex"><span>New</span><span>chat</span></button><button><span>New</span><span>chat</span></button>`,
  (p) => p.getByRole("button", { name: "New chat" }),
  "a",
);
finds(
  "generated content is part of a name",
  `<style>#a::after{content:" now"}</style><button id=a>Go</button>`,
  (p) => p.getByRole("button", { name: "Go now" }),
  "a",
);
finds(
  "names through ids as React makes them",
  `<h2 id=":r1:">One</h2><div id=a role=dialog aria-labelledby=":r1:">x</div><h2 id="«r2»">One</h2><div id=b role=dialog aria-labelledby="«r2»">x</div><h2 id="1a">One</h2><div id=c role=dialog aria-labelledby="1a">x</div>`,
  (p) => p.getByRole("dialog", { name: "One" }),
  "a b c",
);
finds(
  "a dangling aria-labelledby falls back to the label",
  `<label for=a>Name</label><input id=a aria-labelledby=gone>`,
  (p) => p.getByRole("textbox", { name: "Name" }),
  "a",
);
finds(
  "a button's name from a label",
  `<label for=a>Dark mode</label><button id=a role=switch></button>`,
  (p) => p.getByRole("switch", { name: "Dark mode" }),
  "a",
);
finds(
  "a closed details hides its content",
  `<details><summary>S</summary><button>A</button></details><details open><summary>S</summary><button id=b>B</button></details>`,
  (p) => p.getByRole("button"),
  "b",
);
finds(
  "options of a select",
  `<select><option id=a>One</option><option id=b>Two</option></select>`,
  (p) => p.getByRole("option", { name: "Two" }),
  "b",
);
finds(
  "a list box by size",
  `<select id=a size=3><option>One</option></select><select><option>One</option></select>`,
  (p) => p.getByRole("listbox"),
  "a",
);
finds(
  "a disabled fieldset disables its controls",
  `<fieldset disabled><legend><input id=a></legend><input id=b></fieldset>`,
  (p) => p.getByRole("textbox", { disabled: true }),
  "b",
);
finds(
  "an svg is named by its title",
  `<svg id=a width=9 height=9><title>Logo</title></svg>`,
  (p) => p.getByRole("img", { name: "Logo" }),
  "a",
);
finds(
  "text finds the innermost element",
  `<div><p id=a>Hello <b>big</b>\n world</p></div>`,
  (p) => p.getByText("hello big world"),
  "a",
);
finds("text, exact", BUTTONS, (p) => p.getByText("Save", { exact: true }), "a");
finds(
  "text with quotes and arrows",
  `<p id=a>say "hi" >> it's</p>`,
  (p) => p.getByText(`"hi" >> it's`),
  "a",
);
finds(
  "text in other scripts",
  `<p id=a>Привет 世界 🙂</p>`,
  (p) => p.getByText("привет 世界 🙂"),
  "a",
);
finds(
  "text includes hidden elements and submit values",
  `<p id=a hidden>Go</p><input id=b type=submit value=Go><style>/* Go */</style>`,
  (p) => p.getByText("Go"),
  "a b",
);
finds(
  "label",
  `<label for=a>Name</label><input id=a><label>Surname <textarea id=b></textarea></label><input id=c aria-label="Nickname"><label>Name <select id=d></select></label>`,
  (p) => p.getByLabel("name"),
  "a b c d",
);
finds(
  "label for an id as React makes it",
  `<label for=":r1:">Name</label><input id=":r1:">`,
  (p) => p.getByLabel("Name"),
  ":r1:",
);
finds(
  "placeholder",
  `<input id=a placeholder="Search apps"><input placeholder=x>`,
  (p) => p.getByPlaceholder("search"),
  "a",
);
finds(
  "alt text or title",
  `<img id=a alt=Cat><b id=b title=Cat>x</b>`,
  (p) => p.getByTitle("cat").or(p.getByAltText("cat")),
  "a b",
);
finds(
  "test id is exact",
  `<b id=a data-testid=row>1</b><b data-testid=row-2>2</b>`,
  (p) => p.getByTestId("row"),
  "a",
);
finds(
  "test id by pattern",
  `<b id=a data-testid=row>1</b><b id=b data-testid=row-2>2</b>`,
  (p) => p.getByTestId(/^row/),
  "a b",
);
finds(
  "chaining",
  LIST + `<button>Buy</button>`,
  (p) => p.getByRole("list").getByRole("button"),
  "x",
);
finds("chaining a locator", LIST, (p) => p.locator("li").locator(p.getByText("sold")), "y");
finds("hasText", LIST, (p) => p.locator("li", { hasText: "pear" }), "b");
finds("hasNotText", LIST, (p) => p.locator("li").filter({ hasNotText: /Pe/ }), "a c");
finds("has", LIST, (p) => p.locator("li").filter({ has: p.getByRole("button") }), "a");
finds("hasNot", LIST, (p) => p.locator("li").filter({ hasNot: p.locator("xpath=./i") }), "a c");
finds("visible filter", LIST, (p) => p.locator("li").filter({ visible: true }), "a b");
finds("invisible filter", LIST, (p) => p.locator("li").filter({ visible: false }), "c");
finds(
  "first, last and nth",
  LIST,
  (p) => p.locator("li").last().or(p.locator("li").nth(1)).or(p.locator("li").nth(9)),
  "b c",
);
finds("and", LIST, (p) => p.locator("li").and(p.locator(".on")), "b");
finds("css :has-text and :visible", LIST, (p) => p.locator(`li:has-text("p"):visible`), "a b");
finds("css :text-is and :text", LIST, (p) => p.locator(`:text-is("Buy"), :text("SOL")`), "x y");
finds("css :has and :not", LIST, (p) => p.locator("li:has(> i), li:not(.on):not([hidden])"), "a b");
finds("css :nth-match", LIST, (p) => p.locator(":nth-match(li, 2)"), "b");
finds(
  "css combinators from the scope",
  LIST,
  (p) => p.locator("#list").locator("> li + li:nth-child(2)"),
  "b",
);
finds(
  "css attribute operators",
  `<a id=a href="/x/y.pdf" class="p q" data-k="A b">1</a><a href="/z">2</a>`,
  (p) => p.locator(`a[href^="/x"][href$='.pdf'][class~=q][data-k*="a B" i]`),
  "a",
);
finds(
  "css with escaped class names",
  `<b id=a class="md:flex w-1/2 p-0.5 w-[3px]">1</b>`,
  (p) => p.locator(String.raw`.md\:flex.w-1\/2.p-0\.5.w-\[3px\]`),
  "a",
);
finds(
  "css attribute values with punctuation",
  `<b id=a title="a, (b) > [c]: it's">1</b>`,
  (p) => p.locator(`[title="a, (b) > [c]: it's"]`),
  "a",
);
finds(
  "css state pseudo-classes",
  `<input id=a type=checkbox checked><button id=b disabled>B</button><button id=c>C</button>`,
  (p) => p.locator("input:checked, button:disabled, button:enabled"),
  "a b c",
);
finds("text= and >>", LIST, (p) => p.locator("ul >> text=sold"), "y");
finds("role= selector", BUTTONS, (p) => p.locator(`role=button[name="Save"]`), "a");
finds("parent by ..", LIST, (p) => p.getByText("sold").locator(".."), "b");
finds(
  "xpath ancestors count from the nearest",
  `<div id=a draggable=true><div id=b draggable=true><div><i>x</i></div></div></div>`,
  (p) => p.locator("i").locator("xpath=ancestor::div[@draggable][1]"),
  "b",
);
finds(
  "xpath predicates",
  LIST,
  (p) => p.locator(`//li[contains(., "Pear") and @class='on' or position()=last()]`),
  "b c",
);
finds(
  "xpath text and siblings",
  LIST,
  (p) => p.locator(`//li[normalize-space(text())="Apple"]/following-sibling::*[not(@hidden)]`),
  "b",
);
finds(
  "xpath string functions and arithmetic",
  LIST,
  (p) => p.locator(`//LI[string-length(translate(., " ", "")) = 2 * 4][position() mod 2 = 0]`),
  "b",
);
finds("xpath groups and unions", LIST, (p) => p.locator(`xpath=(//li)[1] | //i`), "a y");
finds(
  "xpath is relative when chained",
  LIST + "<i>other</i>",
  (p) => p.locator("ul").locator("//i"),
  "y",
);
finds(
  "open shadow roots are pierced",
  `<div id=h></div><script>$("#h").attachShadow({mode:"open"}).innerHTML = "<button id=a>In</button>"</script>`,
  (p) => p.getByRole("button", { name: "In" }),
  "a",
);

gives(
  "forms and selects have their place in the tree",
  `<div></div><script>
  const form = $("div").appendChild(document.createElement("form"));
  form.append(document.createElement("select"), "in");
  $("div").append("after");
  log(form.firstChild.parentNode === form, form.contains(form.firstChild));
</script>`,
  async (page) => [
    await page.getByText("inafter").count(),
    await page.locator("form").locator("select").locator("..").and(page.locator("form")).count(),
    await page.evaluate("lines"),
  ],
  [1, 1, ["true true"]],
);
gives(
  "count, all and texts",
  LIST,
  async (page) => {
    const items = page.locator("li");
    return [
      await items.count(),
      await (await items.all())[1].textContent(),
      await items.allTextContents(),
    ];
  },
  [3, "Pear sold", ["Apple Buy", "Pear sold", "Plum"]],
);
gives(
  "innerText follows the rendering",
  `<div id=a> one  <b>two</b><div>three<br>four</div><p style="text-transform:uppercase">five</p><i hidden>no</i><pre>a\n b</pre></div>`,
  (page) => page.locator("#a").innerText(),
  "one two\nthree\nfour\n\nFIVE\n\na\n b",
);
gives(
  "innerText of a table",
  `<table><tr><td>a</td> <td>b</td></tr>\n<tr><td>c</td><td>d</td></tr></table>`,
  (page) => page.locator("table").innerText(),
  "a\tb\nc\td",
);
gives(
  "attributes and markup",
  `<p id=a title=t><b>x</b></p>`,
  async (page) => {
    const p = page.locator("p");
    return [await p.getAttribute("title"), await p.getAttribute("lang"), await p.innerHTML()];
  },
  ["t", null, "<b>x</b>"],
);
gives("page methods take the first match", BUTTONS, (page) => page.textContent("button"), "Save");
gives(
  "element handles",
  BUTTONS,
  async (page) => {
    const handle = await page.waitForSelector("button");
    return [
      await handle.textContent(),
      await page.$("nav"),
      (await page.$$("button")).length,
      await page.$eval("#c", (e) => e.id),
    ];
  },
  ["Save", null, 3, "c"],
);

passes("a locator is lazy", `<p>old</p>`, async (page) => {
  const text = page.locator("p");
  await page.evaluate(() => (document.body.innerHTML = "<p>new</p>"));
  expect(await text.textContent()).toBe("new");
});
passes("waitFor follows an element's life", `<p hidden>x</p>`, async (page) => {
  await page.locator("p").waitFor({ state: "attached" });
  await page.evaluate(`later(() => $("p").hidden = false)`);
  await page.locator("p").waitFor();
  expect(await page.locator("p").isVisible()).toBe(true);
  await page.evaluate(`later(() => $("p").remove())`);
  await page.locator("p").waitFor({ state: "detached" });
  expect(await page.locator("p").count()).toBe(0);
});

rejects("a click on two matches", "strict mode violation", BUTTONS, (page) =>
  page.getByText("Save").click(),
);
rejects("isVisible on two matches", "resolved to 2 elements", BUTTONS, (page) =>
  page.getByText("Save").isVisible(),
);
rejects("a strict page method on two matches", "strict mode violation", BUTTONS, (page) =>
  page.click("button", { strict: true }),
);
rejects("reading a missing element", "getByRole('link')", BUTTONS, (page) =>
  page.getByRole("link").textContent(briefly),
);
rejects("waiting for a visible element to hide", "Timeout 300ms exceeded", BUTTONS, (page) =>
  page.locator("#a").waitFor({ state: "hidden", ...briefly }),
);
rejects("a malformed selector", /Unexpected token|Unsupported token/, BUTTONS, (page) =>
  page.locator("button[").count(),
);

gives(
  "a query that found nothing sees the next change",
  `<p>old</p><input type=checkbox>`,
  async (page) => {
    const [text, box] = [page.getByText("new"), page.getByRole("checkbox", { checked: true })];
    const before = [await box.count(), await text.count()];
    await page.evaluate(
      `later(() => { $("p").firstChild.data = "new"; $("input").checked = true })`,
    );
    await text.waitFor();
    return [...before, await box.count()];
  },
  [0, 0, 1],
);

gives(
  "a page's repeated querySelector follows each change of the document",
  `<main><p id=a data-x hidden></p><div><p id=b data-x></p></div></main>`,
  (page) =>
    page.locator("main").evaluate((main) => {
      const found: string[] = [];
      const look = () =>
        found.push(
          [document, main].map((root) => root.querySelector("[data-x]:not([hidden])")?.id).join(),
        );
      const [a, b] = ["a", "b"].map((id) => document.getElementById(id)!);
      const changes = [
        () => {},
        () => {},
        () => a.removeAttribute("hidden"),
        () => main.append(a),
        () => b.parentElement!.insertAdjacentHTML("afterbegin", "<i id=c DATA-X></i>"),
        () => main.replaceChildren(),
      ];
      for (const change of changes) [change, look].forEach((step) => step());
      return found;
    }),
  ["b,b", "b,b", "a,a", "b,b", "c,c", ","],
);
gives(
  "a page's repeated querySelector gives the first of two ids, and minds case in XML",
  `<p id=twice class=old></p>`,
  (page) =>
    page.evaluate(() => {
      const xml = new DOMParser().parseFromString(
        "<r><a type='TEXT'/><a type='text'/></r>",
        "text/xml",
      );
      const look = () => [
        document.querySelector("#twice")?.className,
        xml.querySelector("[type=text]") === xml.documentElement.lastChild,
      ];
      const before = look();
      document.body.insertAdjacentHTML("afterbegin", "<p id=twice class=new></p>");
      return [before, look()];
    }),
  [
    ["old", true],
    ["new", true],
  ],
);
gives(
  "aria-labelledby follows the first of two ids",
  `<p id=twice>Old</p><div role=dialog aria-labelledby=twice>x</div>`,
  async (page) => {
    await page.evaluate(() =>
      document.body.insertAdjacentHTML("afterbegin", "<p id=twice>New</p>"),
    );
    return page.getByRole("dialog", { name: "New" }).count();
  },
  1,
);
