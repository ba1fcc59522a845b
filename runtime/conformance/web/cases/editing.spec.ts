import type { Page } from "@playwright/test";
import { expect, LOG, test } from "./site";

/** Markup with its caret or [selection], keys, and what they leave. After "=" comes text to insert. */
const EDITS = [
  ["<b>[ab]</b>", "Backspace x", "<b>x|</b>"],
  ["|", "a Space b Space Space c Space", "a b_ c_|"],
  ["a|b", "Space Space", "a_ |b"],
  ["|", "Space a", "_a|"],
  ["abc|", "Enter", "abc<div>|<br></div>"],
  ["abc|", "Enter x Enter Enter y", "abc<div>x</div><div><br></div><div>y|</div>"],
  ["ab|c", "Enter", "ab<div>|c</div>"],
  ["|abc", "Enter", "<div><br></div>|abc"],
  ["|", "Enter", "<div><br></div><div>|<br></div>"],
  ["<p>a |b</p>", "Enter", "<p>a_</p><p>|b</p>"],
  ["<p class=k>|ab</p>", "Enter", "<p class=k><br></p><p class=k>|ab</p>"],
  ["<h1>ab|</h1>", "Enter x", "<h1>ab</h1><div>x|</div>"],
  ["<h1>a|b</h1>", "Enter", "<h1>a</h1><h1>|b</h1>"],
  ["<p><b>ab|</b></p>", "Enter x", "<p><b>ab</b></p><p><b>x|</b></p>"],
  ["<p><b>a|b</b>c</p>", "Enter", "<p><b>a</b></p><p><b>|b</b>c</p>"],
  ["<ul><li>a|</li></ul>", "Enter b", "<ul><li>a</li><li>b|</li></ul>"],
  ["<p>a<br>|b</p>", "Enter", "<p>a<br><br></p><p>|b</p>"],
  ["<p>a|<br>b</p>", "Enter", "<p>a</p><p>|<br>b</p>"],
  ["ab|", "Shift+Enter", "ab<br>|<br>"],
  ["ab|", "Shift+Enter x", "ab<br>x|"],
  ["a| b", "Shift+Enter", "a<br>|_b"],
  ["<p>|<br></p>", "Shift+Enter", "<p><br>|<br></p>"],
  [
    '<p style="white-space:pre-wrap">a|</p>',
    "Space Shift+Enter",
    "<p style=white-space:pre-wrap>a \n|\n</p>",
  ],
  [
    '<p style="white-space:pre-wrap">a|</p>',
    "Shift+Enter b Space",
    "<p style=white-space:pre-wrap>a\nb |</p>",
  ],
  ["a|", "Backspace", "|<br>"],
  ["<p>a|</p>", "Backspace", "<p>|<br></p>"],
  ["<p>a|</p>", "Backspace Backspace", "|"],
  ["a b|", "Backspace", "a_|"],
  ["<p>a</p><p>|b</p>", "Backspace", "<p>a|b</p>"],
  ["<p>a|</p><p>b<br>c</p>", "Delete", "<p>a|b</p><p>c</p>"],
  ["<p>a</p><p>|<br></p>", "Backspace", "<p>a|</p>"],
  ["a<div>|b</div>", "Backspace", "a|b"],
  ["a<br>|b", "Backspace", "a|b"],
  ["a<br>b|", "Backspace", "a<br>|<br>"],
  ["a<br>b|", "Backspace Backspace", "a|<br>"],
  ["a<b>b|</b>c", "Backspace", "a|c"],
  ["a<span contenteditable=false>@x</span>|b", "Backspace", "a|b"],
  ["a👍🏽|", "Backspace", "a|"],
  ["<p>a[b</p><p>c</p><p>d]e</p>", "x", "<p>ax|e</p>"],
  ["<p>a[b</p><p>d]e</p>", "Enter", "<p>a</p><p>|e</p>"],
  ["<p>a|</p><p><b>b</b></p>", "Control+a x", "<p>x|</p>"],
  ["<p>a|</p><p>b</p>", "Control+a Delete", "<p>|<br></p>"],
  ["<b>a|</b>b", "Control+a x", "<b>x|</b>"],
  ["<ul><li>a</li><li>|b</li></ul>", "Backspace", "<ul><li>a|b</li></ul>"],
  ["<a href=#>a|</a>", "x", "<a href=#>a</a>x|"],
  ["\n  a|\n  ", "Space b", "\n  a b|"],
  ["one two, three|", "Control+Backspace Control+ArrowLeft Control+Shift+ArrowLeft", "one [two],_"],
  ["|one two", "Control+ArrowRight Control+Delete", "one|"],
  ["<p>ab</p><p>|cd</p>", "ArrowLeft x Home Shift+End", "<p>[abx]</p><p>cd</p>"],
  ["<p>|ab</p><p>cd</p>", "ArrowDown x Control+End Shift+Home", "<p>ab</p><p>[xcd]</p>"],
  ["a<b>b</b>|c", "ArrowLeft x", "ax|<b>b</b>c"],
  ["<p>a|b</p><p>c</p>", "Control+a", "<p>[ab</p><p>c]</p>"],
  ["a[b]c", "Control+b", "a<b>[b]</b>c"],
  ["<b>a[b]c</b>", "Control+b", "<b>a</b>[b]<b>c</b>"],
  ["a|", "Control+i b c Control+i d", "a<i>bc</i>d|"],
  ["[ab]", "Control+x Control+v Control+v", "abab|"],
  ["a|", "b c Control+z", "a|"],
  ["a|", "b Enter c Control+z Control+y", "ab<div>c|</div>"],
  ["a|", "=x\ny", "ax<div>y|</div>"],
];

const MARKS = `<script>
function show(markup) {
  box.innerHTML = markup.replace("|", "[]");
  const ends = [..."[]"].map((mark) => {
    const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(mark));
    const node = walker.currentNode, range = new Range(), at = node.data.indexOf(mark);
    node.deleteData(at, 1);
    range.setStart(node, at);
    if (!node.data) node.remove();
    return range;
  });
  getSelection().setBaseAndExtent(...ends.flatMap((end) => [end.startContainer, end.startOffset]));
}
function shown() {
  const { startContainer, startOffset, endContainer, endOffset, collapsed } = getSelection().getRangeAt(0);
  const marks = collapsed ? [] : [[endContainer, endOffset, "]"]];
  for (const [node, at, mark] of [...marks, [startContainer, startOffset, collapsed ? "|" : "["]])
    node.nodeType === 3 ? node.insertData(at, mark) : node.insertBefore(new Text(mark), node.childNodes[at]);
  return box.innerHTML.replaceAll("&nbsp;", "_").replaceAll('"', "");
}
function watch(types, describe = () => "") {
  for (const type of types.split(" "))
    addEventListener(type, (event) => log([type, event.target.id, describe(event)].filter(Boolean).join(" ")), true);
}
</script>`;

/** What the page has logged since the last call. Chromium sends some events with its next frame. */
const seen = (page: Page): Promise<string> =>
  page.evaluate("new Promise(requestAnimationFrame).then(() => seen.splice(0).join(', '))");

/** Chromium may send `selectionchange` several frames late. */
async function seenUpToSelectionChange(page: Page): Promise<string> {
  await page.waitForFunction("seen.at(-1)?.startsWith('selectionchange')");
  return seen(page);
}

async function press(page: Page, keys: string): Promise<void> {
  if (keys.startsWith("=")) return page.keyboard.insertText(keys.slice(1));
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

test("keys change a contenteditable's markup and selection", async ({ page, site }) => {
  await site.serve({ "/": `${MARKS}<meta charset=utf-8><div id=box contenteditable></div>` });
  for (const [markup, keys, expected] of EDITS) {
    await page.evaluate(`show(${JSON.stringify(markup)})`);
    await press(page, keys);
    expect.soft(await page.evaluate("shown()"), `${markup} ${keys}`).toBe(expected);
  }
});

test("the events of an edit, and where the focus and the mouse put the caret", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}${MARKS}<div id=box contenteditable><p>one</p><p id=two>two</p></div><button>b</button><p id=out><span>word</span> more</p>
      <script>watch("beforeinput", (e) => [e.inputType, e.data, e.getTargetRanges().map((r) => r.startOffset + "-" + r.endOffset)].join("/"));
      watch("textInput input selectionchange copy cut paste")</script>`,
  });
  const caret = () =>
    page.evaluate(
      "(({ anchorNode, anchorOffset, type }) => [anchorNode.nodeValue, anchorOffset, type].join())(getSelection())",
    );
  await page.focus("#box");
  expect.soft(await caret()).toBe("one,0,Caret");
  await seenUpToSelectionChange(page);
  await page.click("#two");
  expect.soft(await caret()).toBe("two,3,Caret");
  await seenUpToSelectionChange(page);
  await press(page, "x");
  expect
    .soft(await seenUpToSelectionChange(page))
    .toBe("beforeinput box insertText/x/3-3, textInput box, input box, selectionchange");
  await press(page, "Backspace");
  expect.soft(await seen(page)).toMatch("beforeinput box deleteContentBackward//3-4, input box");
  await page.click("button");
  expect.soft(await caret()).toBe("two,3,Caret");
  await page.evaluate(
    `getSelection().modify("extend", "backward", "word"); document.execCommand("bold")`,
  );
  expect
    .soft(
      await page.evaluate(
        `[two.innerHTML, document.queryCommandState("bold"), document.activeElement.id]`,
      ),
    )
    .toEqual(["<b>two</b>", true, "box"]);
  await press(page, "Control+a");
  expect.soft(await page.evaluate("String(getSelection())")).toBe("one\n\ntwo");
  await page.fill("#box", "new");
  expect.soft(await page.innerHTML("#box")).toBe("<p>new</p>");
  await page.dblclick("span");
  expect.soft(await page.evaluate("String(getSelection())")).toBe("word");
  await page.click("#out", { clickCount: 3 });
  expect.soft(await page.evaluate("String(getSelection()).trim()")).toBe("word more");
});

test("a selection in a shadow tree", async ({ page, site }) => {
  await site.serve({
    "/": `<body><p>a</p><div id=host><template shadowrootmode=open><div contenteditable>ab</div></template></div>`,
  });
  await page.locator("[contenteditable]").pressSequentially("xy");
  await press(page, "Shift+ArrowLeft");
  const facts = `[getSelection().anchorNode.nodeName, getSelection().anchorOffset, host.shadowRoot.getSelection().anchorNode.data,
    getSelection().getComposedRanges({ shadowRoots: [host.shadowRoot] })[0].startOffset, String(host.shadowRoot.getSelection())]`;
  expect(await page.evaluate(facts)).toEqual(["BODY", 1, "xyab", 1, "y"]);
});

test("the caret, the history and the clipboard in fields", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}${MARKS}<input id=a><textarea id=b>one\nx\nthree</textarea><input id=c value="a long text that fills all of the field"><script>watch("select selectionchange")</script>`,
  });
  await page.locator("#a").pressSequentially("one two");
  await seen(page);
  await press(page, "ArrowLeft");
  expect.soft(await seenUpToSelectionChange(page)).toBe("selectionchange a");
  await press(page, "End Control+Shift+ArrowLeft Shift+ArrowRight");
  expect.soft(await seen(page)).toContain("select a");
  expect
    .soft(await page.evaluate("[String(getSelection()), a.selectionDirection]"))
    .toEqual(["wo", "backward"]);
  await press(page, "Control+x Home Control+v");
  await expect.soft(page.locator("#a")).toHaveValue("woone t");
  await press(page, "Control+z Control+z");
  await expect.soft(page.locator("#a")).toHaveValue("one two");
  await press(page, "Control+z Control+Shift+z End NumpadAdd Shift+Numpad1");
  await expect.soft(page.locator("#a")).toHaveValue("one two+");
  await page.focus("#b");
  await press(page, "End ArrowDown ArrowDown ! Home ArrowUp Control+Delete");
  await expect.soft(page.locator("#b")).toHaveValue("one\n\nthr!ee");
  await page.click("#c");
  expect.soft(await page.evaluate("c.selectionStart > 5 && c.selectionStart < 20")).toBe(true);
  await page.evaluate(`c.select(); document.execCommand("insertText", false, "z")`);
  await expect.soft(page.locator("#c")).toHaveValue("z");
});

test("keys in dates and times, and the messages of their faults", async ({ page, site }) => {
  await site.serve({
    "/": `<input id=a type=date min=2025-02-03><input id=b type=time><input id=c type=email>`,
  });
  await page.locator("#a").pressSequentially("1312024");
  await page.locator("#a").press("Shift+Tab");
  await press(page, "ArrowDown Tab Tab Tab 9 0 5 p");
  await expect.soft(page.locator("#b")).toHaveValue("21:05");
  await page.focus("#a");
  await page.keyboard.type("01312024");
  await press(page, "ArrowLeft ArrowDown");
  await expect.soft(page.locator("#a")).toHaveValue("2024-01-30");
  await page.fill("#c", "a@b c");
  expect(await page.evaluate("[a.validationMessage, c.validationMessage]")).toEqual([
    "Value must be 02/03/2025 or later.",
    "A part following '@' should not contain the symbol ' '.",
  ]);
});

test("a form-associated custom element", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<style>x-field:state(filled) { display: none }</style><form id=form><fieldset id=set><label for=field>Name</label><x-field id=field name=n></x-field></fieldset><button>Send</button></form>
    <script>customElements.define("x-field", class extends HTMLElement {
      static formAssociated = true;
      inner = this.attachInternals();
      constructor() {
        super();
        this.attachShadow({ mode: "open", delegatesFocus: true }).innerHTML = "<input>";
        this.inner.setValidity({ valueMissing: true }, "Needed", this.shadowRoot.firstChild);
        this.oninput = () => { this.inner.setFormValue(this.shadowRoot.firstChild.value); this.inner.setValidity({}) };
        this.oninvalid = () => log("invalid " + this.inner.validationMessage);
      }
      connectedCallback() { log("connected") }
      formAssociatedCallback(form) { log("form " + form?.id) }
      formDisabledCallback(is) { log("disabled " + is) }
      formResetCallback() { log("reset") }
    });
    form.onsubmit = (event) => { event.preventDefault(); log(String([...new FormData(form)])) }</script>`,
  });
  await page.click("button");
  await expect(page.locator("input")).toBeFocused();
  await page.locator("input").blur();
  await page.click("label");
  await page.keyboard.type("Ada");
  await page.click("button");
  await page.evaluate(`log([form.elements.n === field, field.inner.labels.length, field.matches(":valid")].join());
    form.reset(); set.disabled = true; log([...new FormData(form)].length); field.inner.states.add("filled")`);
  await expect(page.locator("x-field")).toBeHidden();
  await page.evaluate("field.remove()");
  expect(await seen(page)).toBe(
    "connected, form form, invalid Needed, n,Ada, true,1,true, reset, disabled true, 0, form undefined, disabled false",
  );
});

test("focus and clicks through slots, and the toggle of details", async ({ page, site }) => {
  const host = (attributes: string, inside: string, light = ""): string =>
    `<div ${attributes}><template shadowrootmode=open>${inside}</template>${light}</div>`;
  await site.serve({
    "/": `${LOG}${MARKS}<input id=first>${host("tabindex=-1", "<input>")}${host("id=box", "<label><input type=checkbox tabindex=2><slot></slot></label>", "<b>Agree</b>")}
      <details id=a name=n open><summary>A</summary></details><details id=b name=n><summary>B</summary></details>
      <script>watch("toggle", (event) => event.oldState + ">" + event.newState)</script>`,
  });
  await page.press("#first", "Tab");
  await expect(page.getByRole("checkbox")).toBeFocused();
  await page.click("b");
  await expect(page.getByRole("checkbox")).toBeChecked();
  await seen(page);
  await page.click("#b summary");
  // The events come in a later task.
  await page.waitForFunction("seen.length === 2");
  expect(await seen(page)).toBe("toggle b closed>open, toggle a open>closed");
});
