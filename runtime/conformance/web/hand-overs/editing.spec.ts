import { test } from "../cases/site";

const GAPS = {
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
