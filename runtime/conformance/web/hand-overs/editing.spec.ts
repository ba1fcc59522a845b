import { test } from "../cases/site";

const GAPS = {
  "from right to left": ["<input dir=rtl value=ab>", "ArrowLeft"],
  "an inline contenteditable": ["<span contenteditable>a</span>", "End Enter"],
  "only an empty block": ["<div contenteditable><p></p></div>", "a"],
  "the page's own markup": ["<div contenteditable><span id=a>a</span></div>", "b Control+z"],
  "the browser has copied": [
    `<div contenteditable onpaste="event.clipboardData.getData('text/html')">a</div>`,
    "Control+a Control+c Control+v",
  ],
  "text that may wrap": [`<textarea>${"word ".repeat(40)}</textarea>`, "End"],
  "mixed markup": ["<div contenteditable>a<i>b</i></div>", "Control+a Control+b"],
  "Enter at this place of a <li>": ["<div contenteditable><ul><li><br></li></ul></div>", "Enter"],
  "Pasting markup": ["<div contenteditable>a<b>b</b>c</div>", "Control+a Control+c Control+v"],
};

for (const [gap, [markup, keys]] of Object.entries(GAPS))
  test(`fails with ${gap}: an edit that only Chromium can make`, async ({ page, site }) => {
    await site.serve({ "/": markup });
    for (const key of ["Tab", ...keys.split(" ")]) await page.keyboard.press(key);
  });
