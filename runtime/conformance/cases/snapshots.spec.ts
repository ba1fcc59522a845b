import { readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import { briefly, passes, records, rejects } from "./case";

const snapshot = (page: Page): Promise<string> => page.locator("body").ariaSnapshot();
const NAV = `<nav aria-label=Main><ul><li><a href="/a">Home</a></li><li><a href="/b">Issue 12: it's open</a></li></ul></nav><h2>Title</h2><p>a: b</p>`;
const matches =
  (template: string, options = {}) =>
  (page: Page) =>
    expect(page.locator("body")).toMatchAriaSnapshot(template, options);

records(
  "aria: landmarks and text",
  `<header>Top</header>${NAV}<main><p>One <b>two</b> <code>x</code> <em>y</em></p><div>a</div><div>b</div><hr><img alt=Cat><img alt=""><blockquote>q</blockquote></main><search>s</search><iframe title=Preview></iframe>`,
  snapshot,
);
records(
  "aria: form controls",
  `<label>Name <input value=Ann placeholder=Type></label><textarea aria-label=Note>a\nb</textarea><input type=checkbox checked disabled><input type=number value=3><input type=file><input type=submit><select aria-label=Size><option>S</option><option selected>M</option></select><button aria-pressed=mixed aria-expanded=true>B</button><fieldset><legend>L</legend></fieldset><progress value=1 max=2></progress><div role=textbox contenteditable aria-label=Chat><p>hi</p></div>`,
  snapshot,
);
records(
  "aria: tables",
  `<table><caption>Sum</caption><thead><tr><th>A</th><th>B</th></tr></thead><tbody><tr><td>1</td><td><button>x</button></td></tr></tbody></table>`,
  snapshot,
);
records(
  "aria: quoting",
  `<button>a: b</button><button>it's #1 {x}</button><button>say "hi"</button><button>/path/</button><p>- dash</p><p>true</p><p>12</p><p>[x]</p><a href="">empty</a><h3 role=treeitem aria-level=2 aria-expanded=true>t</h3>`,
  snapshot,
);
records(
  "aria: hidden parts",
  `<p hidden>a</p><p aria-hidden=true>b</p><div style="display:contents"><button>c</button></div><details><summary>d</summary><p>e</p></details><button><svg width=9 height=9></svg><span style="position:absolute">Close</span>x</button>`,
  snapshot,
);
records(
  "aria: disabled through an ancestor",
  `<div aria-disabled=true><button>a</button></div><div role=group aria-disabled=true><a href=x>b</a><p>c</p></div><select><optgroup label=g disabled><option>d</option></optgroup></select>`,
  snapshot,
);

passes(
  "a template matches part of the tree, at any depth",
  NAV,
  matches(`
  - listitem:
    - link "Home":
      - /url: /a
`),
);
passes(
  "a template with patterns and quotes",
  NAV,
  matches(`
  - navigation:
    - list:
      - listitem:
        - 'link /Issue \\d+: it''s/'
  # A comment
  - heading [level=2]
  - paragraph: 'a: b'
`),
);
passes("a snapshot is its own template", NAV, async (page) => matches(await snapshot(page))(page));
passes("a negated template", NAV, (page) =>
  expect(page.locator("body")).not.toMatchAriaSnapshot(`- button`),
);
passes("templates in files", NAV, async (page) => {
  await expect(page.locator("nav")).toMatchAriaSnapshot();
  await expect(page.locator("h2")).toMatchAriaSnapshot({ name: "the title.aria.yml" });
});
rejects("a template out of order", "failed", NAV, matches(`- heading\n- navigation`, briefly));
rejects("a template with part of a name", "failed", NAV, matches(`- heading "Tit"`, briefly));
rejects("a template with another level", "failed", NAV, matches(`- heading [level=1]`, briefly));
rejects(
  "a template with another URL",
  "failed",
  NAV,
  matches(`- link "Home":\n  - /url: /b`, briefly),
);
rejects(
  "a template with too few equal children",
  "failed",
  NAV,
  matches(`- list:\n  - /children: equal\n  - listitem`, briefly),
);

test.describe("baselines: naming", () => {
  test("unnamed ones are numbered, named ones are not", () => {
    expect("first").toMatchSnapshot();
    expect("named").toMatchSnapshot("a name_1.json");
    expect("second").toMatchSnapshot();
    expect("named").toMatchSnapshot({ name: "a name_1.json" });
    expect("nested").toMatchSnapshot(["deep", "b_1.txt"]);
    expect(Buffer.from([1, 2])).toMatchSnapshot();
  });

  test(`a title of over a hundred characters is cut ${"very ".repeat(12)}short`, () => {
    expect("long").toMatchSnapshot();
  });

  test("snapshotPath", ({}, info) => {
    expect(readFileSync(info.snapshotPath("a name_1.json"), "utf8")).toBe("named");
    expect(
      readFileSync(info.snapshotPath("the title.aria.yml", { kind: "aria" }), "utf8"),
    ).toContain("Title");
  });
});
