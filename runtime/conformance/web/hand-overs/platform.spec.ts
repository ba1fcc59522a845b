import { test } from "../cases/site";

const USES = {
  "The page's AudioContext": "new AudioContext()",
  "The page's Element.computedStyleMap()": "document.body.computedStyleMap()",
  "The page's CredentialsContainer.get()": "navigator.credentials.get()",
  "The page's FileReaderSync": `const worker = new Worker("data:text/javascript,try { new FileReaderSync() } catch {} postMessage(1)");
    await new Promise((done) => (worker.onmessage = done))`,
  "Reading the pixels of a canvas": `const canvas = document.createElement("canvas");
    canvas.getContext("2d").fillRect(0, 0, 1, 1); canvas.toDataURL()`,
};

for (const [text, code] of Object.entries(USES))
  test(`fails with ${text}: the page catches the error`, async ({ page, site }) => {
    await site.serve({ "/": "x" });
    await page.evaluate(`(async () => { try { ${code} } catch {} })()`);
  });

test("fails with The page's find(): a wrapper calls it", async ({ page, site }) => {
  await site.serve({ "/": "x" });
  await page.evaluate(`const own = find; window.find = () => own(); try { find() } catch {}`);
});

for (const [text, script] of Object.entries({
  "A service worker that handles requests": "onfetch = () => {}",
  "A service worker's caches.open": "oninstall = (event) => event.waitUntil(caches.open('a'))",
  "A service worker that does not simply register": "null.x",
}))
  test(`fails with ${text}: a page registers it`, async ({ page, site }) => {
    await site.serve({
      "/": "x<script>navigator.serviceWorker.register('sw.js').catch(() => {})</script>",
      "/sw.js": script,
    });
    await page.title();
  });
