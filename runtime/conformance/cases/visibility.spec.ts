import { expect } from "@playwright/test";
import { gives, passes } from "./case";

function shows(title: string, html: string, isVisible: boolean): void {
  gives(
    `${title} is ${isVisible ? "visible" : "hidden"}`,
    html,
    (page) => page.locator("#it").isVisible(),
    isVisible,
  );
}

shows("text", `<span id=it>x</span>`, true);
shows("a missing element", `<p>x</p>`, false);
shows("an empty block", `<div id=it> </div>`, false);
shows("an empty block with a height", `<div id=it style="height:4px"></div>`, true);
shows("an empty block with padding", `<style>div{padding:4px}</style><div id=it></div>`, true);
shows(
  "an empty block with a border",
  `<style>*{border:0 solid}#it{border-top-width:1px}</style><div id=it></div>`,
  true,
);
shows("an empty overlay", `<style>div{position:fixed;inset:0}</style><div id=it></div>`, true);
shows("a block of only fixed children", `<div id=it><p style="position:fixed">x</p></div>`, false);
shows("a block of only hidden children", `<div id=it><p hidden>x</p></div>`, false);
shows("a collapsed block", `<div id=it style="height:0;overflow:hidden">x</div>`, false);
shows(
  "text inside a collapsed block",
  `<div style="height:0;overflow:hidden"><p id=it>x</p></div>`,
  true,
);
shows("a transparent element", `<p id=it style="opacity:0">x</p>`, true);
shows(
  "an element hidden by a class",
  `<style>.hidden{display:none}</style><div class=hidden><p id=it>x</p></div>`,
  false,
);
shows(
  "an element shown at this width",
  `<style>p{display:none}@media (min-width:768px){p{display:block}}</style><p id=it>x</p>`,
  true,
);
shows(
  "the hidden attribute, overridden",
  `<style>p{display:flex}</style><p id=it hidden>x</p>`,
  true,
);
shows("inherited visibility", `<div style="visibility:hidden"><p id=it>x</p></div>`, false);
shows(
  "restored visibility",
  `<div style="visibility:hidden"><p id=it style="visibility:visible">x</p></div>`,
  true,
);
shows("display: contents around text", `<div id=it style="display:contents">x</div>`, true);
shows("an aria-hidden element", `<p id=it aria-hidden=true>x</p>`, true);
shows("a closed dialog", `<dialog id=it>x</dialog>`, false);
shows("a hidden input", `<input id=it type=hidden>`, false);
shows("an empty input", `<input id=it>`, true);
shows("an icon", `<span id=it><svg width=9 height=9></svg></span>`, true);
shows("an option of a drop-down", `<select><option id=it>x</option></select>`, false);

passes(
  "hovering applies :hover rules",
  `<style>b{display:none}p:hover b{display:inline}</style><p>row <b>edit</b></p><h1>away</h1>`,
  async (page) => {
    await expect(page.locator("b")).toBeHidden();
    await page.locator("p").hover();
    await expect(page.locator("b")).toBeVisible();
    await page.locator("h1").hover();
    await expect(page.locator("b")).toBeHidden();
  },
);
gives(
  "styles follow a change at once",
  `<style>.off{display:none}</style><p>x</p>`,
  (page) =>
    page.locator("p").evaluate((p) => {
      const style = getComputedStyle(p);
      const before = style.display;
      p.classList.add("off");
      return [before, style.display, p.checkVisibility()];
    }),
  ["block", "none", false],
);

gives(
  "an empty pseudo-element with a size gives its element one",
  `<style>i::before{content:"";width:8px;height:8px} .dot::before{display:inline-block}</style><i class=dot></i><p><i></i></p>`,
  (page) => Promise.all([0, 1].map((index) => page.locator("i").nth(index).isVisible())),
  [true, false],
);
gives(
  "elements of one class are told apart by their place, their attributes and their variables",
  `<style>
    :root{--show:block} .off{--show:none} .a{display:var(--show)} :where(.list > :last-child){display:none}
    .b[lang]{display:none} :is(#one){visibility:hidden}
  </style>
  <p class=a>1</p><div class=off><p class=a>2</p><p class=a style="--show:block">3</p></div>
  <div class=list><p class=b>4</p><p class=b lang=en>5</p><p class=b id=one>6</p><p class=b>7</p>text</div>`,
  (page) => page.locator("p:visible").allTextContents(),
  ["1", "3", "4"],
);
gives(
  "a rule that comes later reaches an element that was already styled",
  `<style>.a{display:var(--show,block)}</style><p class=a>x</p><p class=b>y</p>`,
  (page) =>
    page.locator("body").evaluate((body) => {
      const shown = () => [...body.querySelectorAll("p")].map((p) => getComputedStyle(p).display);
      const before = shown();
      const style = document.createElement("style");
      style.textContent = "body{--show:none} .b{display:flex}";
      document.head.append(style);
      return [before, shown()];
    }),
  [
    ["block", "block"],
    ["none", "flex"],
  ],
);
passes(
  "a rule that is inserted into a sheet with text applies, in its place",
  `<style id=sheet>b{display:inline} i{display:inline}</style><p>1</p><b>2</b><i>3</i>`,
  async (page) => {
    await page.locator("#sheet").evaluate(({ sheet }: HTMLStyleElement) => {
      sheet!.insertRule("p,b{display:none}");
      sheet!.insertRule("i{display:none}", sheet!.cssRules.length);
    });
    await expect(page.locator("body > :visible")).toHaveText(["2"]);
  },
);
