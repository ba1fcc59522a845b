import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import { briefly, gives, logOf, logs, passes, rejects } from "./case";

const NOTE = { name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("héllo") };
const UPLOAD = `<input id=a type=file hidden><button>Pick</button><script>
  $("button").addEventListener("click", () => $("#a").click());
  $("#a").addEventListener("change", (e) => log(...Array.from(e.target.files, (f) => f.name + " " + f.type)));
</script>`;
const asking = (call: string): string =>
  `<button>Ask</button><script>$("button").addEventListener("click", () => log(String(${call})))</script>`;

logs("setInputFiles with a buffer", UPLOAD, (page) => page.setInputFiles("#a", NOTE), [
  "note.txt text/plain",
]);
logs(
  "setInputFiles with a path",
  UPLOAD,
  (page) =>
    page.setInputFiles("#a", fileURLToPath(new URL("../../../package.json", import.meta.url))),
  ["package.json application/json"],
);
gives(
  "a chosen file can be read, and cleared",
  UPLOAD,
  async (page) => {
    await page.setInputFiles("#a", NOTE);
    return page.evaluate(`new Promise((resolve) => {
    const [reader, name] = [new FileReader(), $("#a").value];
    reader.addEventListener("load", () => { $("#a").value = ""; resolve([name, reader.result, $("#a").files.length]); });
    reader.readAsText($("#a").files[0]);
  })`);
  },
  ["C:\\fakepath\\note.txt", "héllo", 0],
);
passes("a file chooser", UPLOAD, async (page) => {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("button")]);
  expect(chooser.isMultiple()).toBe(false);
  await chooser.setFiles(NOTE);
  expect(await logOf(page)).toEqual(["note.txt text/plain"]);
});
rejects("two files for a single input", "Non-multiple file input", UPLOAD, (page) =>
  page.setInputFiles("#a", [NOTE, NOTE]),
);
rejects("a file chooser that never opens", "Timeout 300ms", UPLOAD, (page) =>
  page.waitForEvent("filechooser", briefly),
);

logs(
  "a dialog is dismissed when nobody listens",
  asking(`confirm("Sure?")`),
  (page) => page.click("button"),
  ["false"],
);
logs(
  "a confirm is accepted once",
  asking(`confirm("Sure?")`),
  async (page) => {
    page.once("dialog", async (dialog) => {
      expect([dialog.type(), dialog.message()]).toEqual(["confirm", "Sure?"]);
      await dialog.accept();
    });
    await page.click("button");
    await page.click("button");
  },
  ["true", "false"],
);
logs(
  "a prompt is answered",
  asking(`prompt("Name?", "x")`),
  async (page) => {
    page.on("dialog", (dialog) => dialog.accept(`${dialog.defaultValue()}y`));
    await page.click("button");
  },
  ["xy"],
);

gives(
  "evaluate passes values both ways",
  "",
  (page) =>
    page.evaluate(async (value) => value, {
      at: new Date(5),
      re: /a/g,
      list: [NaN, undefined, null],
    }),
  { at: new Date(5), re: /a/g, list: [NaN, undefined, null] },
);
gives(
  "evaluate copies its argument",
  "",
  async (page) => {
    const list = [1];
    await page.evaluate((copy) => copy.push(2), list);
    return list;
  },
  [1],
);
gives(
  "evaluate drops what cannot be sent",
  "",
  (page) => page.evaluate(() => ({ f: () => 1, set: new Set([1]), node: document.body })),
  { f: undefined, set: {}, node: "ref: <Node>" },
);
gives("evaluate takes an expression", "", (page) => page.evaluate("1 + 2"), 3);
gives(
  "evaluate takes a handle",
  "<p>x</p>",
  async (page) => page.evaluate((p) => p?.textContent, await page.$("p")),
  "x",
);
gives(
  "evaluate on a locator",
  "<p>x</p>",
  (page) => page.locator("p").evaluate((p, suffix) => p.textContent + suffix, "!"),
  "x!",
);
gives(
  "waitForFunction",
  `<script>later(() => window.done = 7)</script>`,
  async (page) => (await page.waitForFunction(() => Reflect.get(window, "done"))).jsonValue(),
  7,
);
passes("waitForURL", `<script>later(() => location.hash = "next")</script>`, async (page) => {
  await page.waitForURL(/#next$/);
  expect(page.url()).toBe("about:blank#next");
});
rejects("a variable of the test inside evaluate", "is not defined", "", async (page) => {
  const outer = page.url();
  await page.evaluate(() => outer);
});
rejects("a function as an argument", "serialize", "", (page) =>
  page.evaluate(
    (f) => f,
    () => 1,
  ),
);
rejects("an error thrown in the page", "boom", "", (page) =>
  page.evaluate(() => Promise.reject(new Error("boom"))),
);
rejects("a function that stays false", "Timeout 300ms", "", (page) =>
  page.waitForFunction(() => false, null, briefly),
);
rejects("a closed page", "has been closed", "<p>x</p>", async (page) => {
  await page.close();
  await page.locator("p").click();
});
