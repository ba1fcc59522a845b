import { expect, type Page } from "@playwright/test";
import { briefly, gives, logOf, logs, passes, records, rejects } from "./case";

const EDITS = `<script>watch("keydown keypress keyup", "key", "code", "keyCode"); watch("beforeinput input", "inputType", "data"); watch("focus blur change")</script>`;
const FORM = (inside: string): string =>
  `<form>${inside}</form><script>$("form").addEventListener("submit", (e) => { e.preventDefault(); log("submit") })</script>`;

function leaves(
  title: string,
  html: string,
  steps: (page: Page) => Promise<unknown>,
  value: string,
): void {
  gives(title, html, (page) => steps(page).then(() => page.inputValue("#a")), value);
}

async function pressAll(page: Page, selector: string, keys: string): Promise<void> {
  for (const key of keys.split(" ")) await page.press(selector, key);
}

records("the events of fill", `<input id=a value=old><input id=b>` + EDITS, async (page) => {
  await page.fill("#a", "new");
  await page.fill("#b", "x");
  await page.locator("#b").clear();
  return logOf(page);
});
records("the events of typing", `<input id=a>` + EDITS, async (page) => {
  await page.locator("#a").pressSequentially("a! é");
  await pressAll(page, "#a", "Backspace Shift+KeyB Enter Escape");
  return logOf(page);
});
leaves("fill replaces", `<textarea id=a>old</textarea>`, (page) => page.fill("#a", "a\nb"), "a\nb");
leaves(
  "fill goes through a label",
  `<label for=a>Name</label><input id=a>`,
  (page) => page.fill("label", "x"),
  "x",
);
leaves(
  "fill respects maxlength",
  `<input id=a maxlength=3>`,
  (page) => page.fill("#a", "abcdef"),
  "abc",
);
leaves(
  "fill a number",
  `<input id=a type=number value=7>`,
  (page) => page.fill("#a", " 1.50 "),
  "1.50",
);
leaves(
  "fill an email",
  `<input id=a type=email value=old@a.example>`,
  (page) => page.fill("#a", "b@c.example"),
  "b@c.example",
);
leaves(
  "fill a date",
  `<input id=a type=date>`,
  (page) => page.fill("#a", "2024-02-29"),
  "2024-02-29",
);
leaves("fill a range", `<input id=a type=range>`, (page) => page.fill("#a", "70"), "70");
leaves(
  "fill waits until editable",
  `<input id=a readonly><script>later(() => $("#a").readOnly = false)</script>`,
  (page) => page.fill("#a", "x"),
  "x",
);
leaves(
  "a prevented beforeinput keeps the value",
  `<input id=a value=old><script>$("#a").addEventListener("beforeinput", (e) => e.preventDefault())</script>`,
  (page) => page.fill("#a", "x"),
  "old",
);
leaves(
  "a prevented keydown types nothing",
  `<input id=a><script>$("#a").addEventListener("keydown", (e) => e.key === "b" && e.preventDefault())</script>`,
  (page) => page.type("#a", "abc"),
  "ac",
);
leaves(
  "typing starts at the front of an unfocused input",
  `<input id=a value=end>`,
  (page) => page.type("#a", "ab"),
  "abend",
);
leaves(
  "typing follows a click at the end",
  `<input id=a value=x>`,
  async (page) => {
    await page.click("#a");
    await page.keyboard.type("yz");
  },
  "xyz",
);
leaves("typing a decimal", `<input id=a type=number>`, (page) => page.type("#a", "-1.5x"), "-1.5");
leaves(
  "caret keys",
  `<input id=a value=abc>`,
  (page) => pressAll(page, "#a", "End ArrowLeft Backspace Home Delete + End Shift+ArrowLeft z"),
  "+z",
);
leaves(
  "select all",
  `<input id=a value=abc>`,
  (page) => pressAll(page, "#a", "ControlOrMeta+a x"),
  "x",
);
leaves(
  "a triple click selects all",
  `<input id=a value=abc>`,
  async (page) => {
    await page.click("#a", { clickCount: 3 });
    await page.keyboard.insertText("x");
  },
  "x",
);
leaves(
  "Enter in a textarea",
  `<textarea id=a></textarea>`,
  (page) => page.type("#a", "a\nb"),
  "a\nb",
);
leaves(
  "arrows step a number",
  `<input id=a type=number value=1 max=2>`,
  (page) => pressAll(page, "#a", "ArrowUp ArrowUp"),
  "2",
);
logs(
  "a value setter on the element is passed by, as React needs",
  `<input id=a><script>Object.defineProperty($("#a"), "value", { get: () => "", set: () => log("set") })</script>`,
  (page) => page.fill("#a", "x"),
  [],
);
logs(
  "a shortcut",
  `<input id=a><script>watch("keydown keyup input", "key", "ctrlKey")</script>`,
  (page) => page.press("#a", "Control+k"),
  ["keydown a Control true", "keydown a k true", "keyup a k true", "keyup a Control false"],
);
logs(
  "Enter submits through the default button",
  FORM(`<input id=a><input><button>Go</button>`),
  (page) => page.press("#a", "Enter"),
  ["submit"],
);
logs("Enter submits a lone field", FORM(`<input id=a>`), (page) => page.press("#a", "Enter"), [
  "submit",
]);
logs(
  "Enter does not pass a disabled button",
  FORM(`<input id=a><button disabled>Go</button>`),
  (page) => page.press("#a", "Enter"),
  [],
);
logs(
  "Enter and Space click a button",
  `<button id=a>A</button><script>watch("click", "detail")</script>`,
  (page) => pressAll(page, "#a", "Enter Space"),
  ["click a 0", "click a 0"],
);
logs(
  "Tab order",
  `<input id=a><input disabled><b id=c tabindex=0>c</b><a>no</a><input hidden><button tabindex=-1>no</button><a id=d href="#">d</a><input id=z tabindex=1><script>watch("focus")</script>`,
  async (page) => {
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Shift+Tab"]) await page.keyboard.press(key);
  },
  ["focus z", "focus a", "focus c", "focus d", "focus c"],
);
passes(
  "Space and arrows work on checkboxes and radios",
  `<input id=a type=checkbox><input id=b type=radio name=r><input id=c type=radio name=r>`,
  async (page) => {
    await page.press("#a", "Space");
    await page.press("#b", "ArrowDown");
    await expect(page.locator(":checked")).toHaveCount(2);
    await expect(page.locator("#c")).toBeFocused();
  },
);
passes(
  "a contenteditable takes fill and keys",
  `<div contenteditable=true>old</div>`,
  async (page) => {
    await page.fill("div", "new");
    await page.keyboard.type("er!");
    await page.keyboard.press("Backspace");
    await expect(page.locator("div")).toHaveText("newer");
    await page.locator("div").clear();
    await expect(page.locator("div")).toBeEmpty();
  },
);

const SELECT = (attributes = ""): string =>
  `<select id=a ${attributes}><option value=1>One</option><option value=2> Two </option><option>Three</option><option disabled>Four</option></select>`;
leaves("selectOption by value", SELECT(), (page) => page.selectOption("#a", "2"), "2");
leaves("selectOption by label", SELECT(), (page) => page.selectOption("#a", { label: "Two" }), "2");
leaves("selectOption by index", SELECT(), (page) => page.selectOption("#a", { index: 2 }), "Three");
leaves("arrows move through a select", SELECT(), (page) => page.press("#a", "ArrowDown"), "2");
logs(
  "the events of selectOption",
  SELECT() + `<script>watch("input change focus")</script>`,
  (page) => page.selectOption("#a", "Two"),
  ["input a", "change a"],
);
passes("selectOption with several", SELECT("multiple"), async (page) => {
  expect(await page.selectOption("#a", ["Three", "1"])).toEqual(["1", "Three"]);
  await expect(page.locator("#a")).toHaveValues(["1", /Thr/]);
});

rejects("filling a paragraph", "Element is not an <input>", `<p>x</p>`, (page) =>
  page.fill("p", "x"),
);
rejects("filling a checkbox", "cannot be filled", `<input type=checkbox>`, (page) =>
  page.fill("input", "x"),
);
rejects(
  "filling a number with text",
  "Cannot type text into input[type=number]",
  `<input type=number>`,
  (page) => page.fill("input", "x"),
);
rejects("filling a date with text", "Malformed value", `<input type=date>`, (page) =>
  page.fill("input", "soon"),
);
rejects("filling a read-only field", "Timeout 300ms", `<input readonly>`, (page) =>
  page.fill("input", "x", briefly),
);
rejects("selecting a missing option", "Timeout 300ms", SELECT(), (page) =>
  page.selectOption("#a", "Five", briefly),
);
rejects("selecting a disabled option", "Timeout 300ms", SELECT(), (page) =>
  page.selectOption("#a", "Four", briefly),
);
rejects("an unknown key", `Unknown key: "enter"`, `<input>`, (page) =>
  page.press("input", "enter"),
);
gives(
  "text is copied, cut and pasted between fields",
  `<input id=from value=ab><textarea id=to></textarea>`,
  async (page) => {
    await page.evaluate(`window.heard = [];
      for (const type of ["copy", "cut", "paste", "input"]) document.addEventListener(type, (event) =>
        heard.push(event.inputType ?? type + " " + event.clipboardData.getData("text")))`);
    for (const key of ["a", "c", "x"]) await page.press("#from", `ControlOrMeta+${key}`);
    await page.press("#to", "ControlOrMeta+v");
    return page.evaluate(`[$("#from").value, $("#to").value, ...heard]`);
  },
  ["", "ab", "copy ", "cut ", "deleteByCut", "paste ab", "insertFromPaste"],
);
