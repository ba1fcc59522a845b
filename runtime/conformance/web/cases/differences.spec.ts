import { expect, LOG, test } from "./site";

test("a page may replace Event", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<script>Event = null; onload = () => log("load")</script><script src=a.js onload="log('script')"></script>`,
    "/a.js": "",
  });
  expect(await page.evaluate("seen")).toEqual(["script", "load"]);
});

test("scrolling by keys, and by an assignment whose value is dropped", async ({ page, site }) => {
  const box = `<div tabindex=0 style="height: 50px; overflow: auto" onscroll="this.id = 'moved'"><p style="height: 500px">a</div>`;
  await site.serve({ "/": box.repeat(4) });
  const boxes = page.locator("div");
  await boxes.nth(0).press("ArrowDown");
  await boxes.nth(1).press("Space");
  await boxes.nth(2).evaluate((each) => (each.scrollTop = each.scrollHeight));
  await page.$eval("div:last-child", (each) => (each.scrollTop = each.scrollHeight));
  await expect(page.locator("#moved")).toHaveCount(4);
});

test("a worker's policy is its script's, or for a blob its page's", async ({ page, site }) => {
  const code = "try { postMessage(eval('1')) } catch ({ name }) { postMessage(name) }";
  const policy = (text: string) => ({ "content-security-policy": text });
  await site.serve({
    "/": {
      body: `${LOG}<p style="color: red">a</p><script>var urls = ["free.js", "bound.js", URL.createObjectURL(new Blob(["${code}"]))];
        urls.forEach((url, index) => (new Worker(url).onmessage = ({ data }) => (seen[index] = data)))</script>`,
      headers: policy("default-src 'none'; script-src 'unsafe-inline'; worker-src 'self' blob:"),
    },
    "/free.js": code,
    "/bound.js": { body: code, headers: policy("script-src 'self'") },
  });
  await expect.poll(() => page.evaluate("seen")).toEqual([1, "EvalError", "EvalError"]);
  await expect(page.locator("p")).toHaveAttribute("style", "color: red");
  await expect(page.locator("p")).toHaveCSS("color", "rgb(0, 0, 0)");
});

test.describe(() => {
  test.use({ locale: "de-DE" });

  test("validation messages do not follow the locale", async ({ page }) => {
    await page.setContent("<input required>");
    await expect(page.locator("input")).toHaveJSProperty(
      "validationMessage",
      "Please fill out this field.",
    );
  });
});
