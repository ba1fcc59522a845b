import { expect, LOG, test } from "./site";

test("what a page learns about its browser", async ({ page, site }) => {
  await site.serve({ "/": "<!doctype html><p>Draft</p>" });
  const facts = await page.evaluate(`(async () => {
    document.querySelector("p").contentEditable = "true";
    return [document.hasFocus(), navigator.vendor, "ontouchstart" in window, screen.width === innerWidth,
      document.scrollingElement.localName, CSS.supports("display", "grid"), (await document.fonts.ready).status] })()`);
  expect(facts).toEqual([true, "Google Inc.", false, true, "html", true, "loaded"]);
  await page.locator("p").fill("Final");
  await expect(page.locator("p")).toHaveText("Final");
});

test("a link in a drawing is told from an ordinary one", async ({ page, site }) => {
  await site.serve({ "/": '<a href="/a">A</a><svg><a href="/b"><path /></a></svg>' });
  const links = `[...document.querySelectorAll("a")].map((a) => a instanceof SVGAElement ? a.href.baseVal : a.pathname)`;
  expect(await page.evaluate(links)).toEqual(["/a", "/b"]);
});

test("an animation ends, unless it is cancelled", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}</head><body><script>
      const fade = (duration) => document.body.animate([{ opacity: 0 }], { duration });
      const [slow, cancelled, quick] = [fade(150), fade(20), fade(0)];
      slow.finished.then(() => log(slow.playState));
      quick.onfinish = () => log("quick");
      cancelled.onfinish = () => log("never");
      cancelled.finished.catch(({ name }) => log(name));
      cancelled.cancel()</script>`,
  });
  await expect
    .poll(() => page.evaluate("seen.sort()"))
    .toEqual(["AbortError", "finished", "quick"]);
});

test("an observer hears of what the test scrolls to, and of nothing else", async ({
  page,
  site,
}) => {
  const spacer = '<p style="height: 3000px"></p>';
  await site.serve({
    "/": `${LOG}</head>${spacer}<div id="near"><b>More</b></div>${spacer}<div id="far">End</div><script>
      const observer = new IntersectionObserver((entries) => entries.forEach((each) => each.isIntersecting && log(each.target.id)));
      for (const each of document.querySelectorAll("div")) observer.observe(each)</script>`,
  });
  expect(await page.evaluate("seen")).toEqual([]);
  await page.getByText("More").scrollIntoViewIfNeeded();
  await expect.poll(() => page.evaluate("seen")).toEqual(["near"]);
});
