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

test("refuses what a browser refuses", async ({ page, site }) => {
  const refused = {
    "document.body.classList.add('a b')": "InvalidCharacterError",
    "document.body.classList.remove('')": "SyntaxError",
    "document.querySelector('svg').className = 'a'": "TypeError",
    "document.body.setPointerCapture(77)": "NotFoundError",
    "({ setTimeout }).setTimeout(() => {})": "TypeError",
    "await ({ fetch }).fetch('/')": "TypeError",
    "await fetch('/', { method: 'POST', keepalive: true, body: 'x'.repeat(70000) })": "TypeError",
    "new ResizeObserver(() => {}).observe(null)": "TypeError",
    "new IntersectionObserver(() => {}, { rootMargin: '100' })": "SyntaxError",
    "history.replaceState({ from: [document.body] }, '')": "DataCloneError",
    "postMessage({ done() {} }, '*')": "DataCloneError",
    "localStorage.big = 'x'.repeat(6e6)": "QuotaExceededError",
    "window.setTimeout(() => {}); await globalThis.fetch('/'); structuredClone({ cloneNode: 1 })":
      "",
    "document.body.classList.toggle('a', ''); new IntersectionObserver(() => {}, { rootMargin: '-5% 0px' })":
      "",
  };
  const attempts = Object.keys(refused).map((code) => `async () => { "use strict"; ${code} }`);
  await site.serve({
    "/": `${LOG}</head><svg></svg><script>var attempts = [${attempts}]</script>`,
  });
  for (const [index, [code, name]] of Object.entries(refused).entries()) {
    const outcome = `attempts[${index}]().then(() => "", (error) => error.name)`;
    expect(await page.evaluate(outcome), code).toBe(name);
  }
});

test("drops bad cookies, wraps a long delay, and reads text as it is shown", async ({
  page,
  site,
}) => {
  await site.serve({
    "/": `${LOG}<style>b { text-transform: uppercase }</style></head><b>Pro</b><script>
      for (const line of ["a=1; SameSite=None", "b=" + "x".repeat(5000), "c=1"]) document.cookie = line;
      log(document.cookie); log(document.querySelector("b").innerText);
      setTimeout(() => log("at once"), 30 * 864e5)</script>`,
  });
  await expect.poll(() => page.evaluate("seen")).toEqual(["c=1", "PRO", "at once"]);
});

test("a field that a transition is about to show takes no focus", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<style>p { visibility: hidden } .open { visibility: visible } #slow { transition: all 0.2s }</style></head>
      <button>Open</button><p id="slow"><input id="a"></p><p id="quick"><input id="b"></p><script>
      document.querySelector("button").onclick = () => document.querySelectorAll("p").forEach((panel) => {
        panel.className = "open"; panel.firstChild.focus(); log(document.activeElement.id);
      })</script>`,
  });
  await page.getByRole("button").click();
  expect(await page.evaluate("seen")).toEqual(["", "b"]);
});

test("setContent keeps what scripts have left in the window", async ({ page }) => {
  await page.setContent("<script>var kept = 7</script>");
  await page.setContent("<p>x</p>");
  expect(await page.evaluate("window.kept")).toBe(7);
});
