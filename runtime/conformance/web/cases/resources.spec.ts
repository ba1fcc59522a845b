import type { Page } from "@playwright/test";

import { expect, LOG, test } from "./site";

const svg = (size = 'width="40" height="20"') => ({
  body: `<svg xmlns="http://www.w3.org/2000/svg" ${size}/>`,
  headers: { "content-type": "image/svg+xml" },
});
const GIF = {
  body: "R0lGODlhAwACAIAAAAAAAAAAACH5BAAAAAAALAAAAAADAAIAAAIChF8AOw==",
  encoding: "base64",
};
const EVENTS = `${LOG}<script>for (const type of ["load", "error"]) document.addEventListener(type, ({ target }) => target.id && log(target.id + " " + type), true)</script>`;

/** Returns a function that gives the sorted paths of the requests that an event has told of. */
function paths(page: Page, event: "request" | "requestfailed"): () => string {
  const seen: string[] = [];
  page.on(event as "request", (request) => seen.push(new URL(request.url()).pathname.slice(1)));
  return () => seen.sort().join(" ").trim();
}

const sees = (page: Page, expected: string) =>
  expect.poll(() => page.evaluate("seen.sort().join(', ')")).toBe(expected);

test("images: the file that is picked, its size, and its events", async ({ page, site }) => {
  const requested = paths(page, "request");
  await site.serve({
    "/": `${EVENTS}<body><img id=a src=a.gif?delay=60><img src=a.gif?delay=60><img id=bad src=bad.png><img id=empty src="">
      <img id=wide src=no.svg srcset="no.svg 400w, wide.svg 800w, no.svg 1600w" sizes="(max-width: 100px) 10px, 50vw">
      <picture><source type=image/x-none srcset=no.svg><source media="(max-width: 500px)" srcset=narrow.svg><source srcset="box.svg, no.svg 2x"><img id=picture src=no.svg></picture>
      <div hidden><img id=lazy loading=lazy src=lazy.svg></div><template><img src=no.svg></template><noscript><img src=no.svg></noscript>
      <p><template shadowrootmode=open><img src=shadow.png></template></p>
      <script>onload = () => window.sizes = ["a", "bad", "wide", "picture", "lazy"].map((id) => document.images[id]).map((image) => [image.complete, image.naturalWidth, image.naturalHeight].join())</script>`,
    "/a.gif": GIF,
    "/bad.png": { body: "no image", headers: { "content-type": "image/png" } },
    "/box.svg": svg('viewBox="0 0 10 20"'),
    ...Object.fromEntries(["wide", "narrow", "lazy"].map((name) => [`/${name}.svg`, svg()])),
  });
  expect(await page.evaluate("sizes.join(' ')")).toBe(
    "true,3,2 true,0,0 true,32,16 true,75,150 false,0,0",
  );
  expect(requested()).toBe("a.gif bad.png box.svg shadow.png wide.svg");
  await sees(page, "a load, bad error, empty error, picture load, wide load");
  const decoded = await page.evaluate(() => {
    document.querySelector("div")!.hidden = false;
    const made = ["a.gif?delay=60", "gone.png"].map((src) =>
      Object.assign(document.createElement("img"), { src }),
    );
    return Promise.all(
      made.map((image) =>
        image.decode().then(
          () => image.width,
          ({ name }) => name,
        ),
      ),
    );
  });
  expect(decoded).toEqual([3, "EncodingError"]);
  await expect(page.locator("#lazy")).toHaveJSProperty("naturalWidth", 40);
  await page.setViewportSize({ width: 400, height: 400 });
  await expect(page.locator("#picture")).toHaveJSProperty(
    "currentSrc",
    `${site.origin}/narrow.svg`,
  );
});

test("links, imports and the other elements that ask for a file", async ({ page, site }) => {
  const [requested, failed] = [paths(page, "request"), paths(page, "requestfailed")];
  let errors = 0;
  page.on("console", (message) => (errors += Number(message.type() === "error")));
  await site.serve({
    "/": {
      body: `${EVENTS}<link rel=icon href=no.png><link rel=manifest href=no.json><link rel=stylesheet disabled href=no.css>
      <link id=preload rel=preload as=script href=once.js><link id=module rel=modulepreload href=module.js><link id=prefetch rel=prefetch href=later.js>
      <link id=html rel=stylesheet href=html><link rel=preload as=style href=late.css onload="this.rel = 'stylesheet'">
      <style id=style>/* @import "no.css"; */ @import "inner.css" supports(display: grid); @import "gone.css";</style><script src=once.js></script>
      <p class=inner>a</p><p class=late>b</p><p class=html>c</p><input id=input type=image src=input.png>
      <svg><image id=image href=image.png /><use id=use href="sprite.svg#a" /><use href="#a" /></svg>
      <video poster=poster.png preload=none src=no.mp4></video><audio><source id=source src=sound.mp3></audio>`,
      headers: { link: "</header.css>; rel=preload; as=style" },
    },
    "/once.js": "",
    "/header.css": "",
    "/html": ".html { display: none }",
    "/inner.css": ".inner { display: none }",
    "/late.css": ".late { display: none }",
  });
  await sees(
    page,
    "html load, image error, input error, module error, prefetch error, preload load, source error, style error, use error",
  );
  await expect(page.locator("p:visible")).toHaveText(["c"]);
  expect(requested()).toBe(
    "gone.css header.css html image.png inner.css input.png late.css later.js module.js once.js poster.png sound.mp3 sprite.svg",
  );
  // Chromium may or may not cut the request for the sound short.
  await expect.poll(failed).toMatch(/^gone.css later.js module.js (sound.mp3 )?sprite.svg$/);
  await expect.poll(() => errors).toBe(8);
});

test("a style's files are asked for when something rendered uses them", async ({ page, site }) => {
  const requested = paths(page, "request");
  await site.serve({
    "/": "<!doctype html><link rel=stylesheet href=css/a.css><h1>a</h1><p hidden>b</p>",
    "/css/a.css": `@font-face { font-family: a; src: url(a.woff2) } @font-face { font-family: b; src: url(no.woff2) }
      h1 { font-family: a; background: url("a.png") } p { background: url(../b.png) } b { background: url(no.png) }`,
  });
  await expect.poll(requested).toBe("css/a.css css/a.png css/a.woff2");
  await page.evaluate("document.querySelector('p').hidden = false");
  await expect(page.locator("p")).toBeVisible();
  await expect.poll(requested).toBe("b.png css/a.css css/a.png css/a.woff2");
});

test("one option of an image-set is fetched", async ({ site }) => {
  await site.serve({
    "/": `<link rel=stylesheet href=css/a.css><h1>A</h1><p style='background-image: image-set("c.png")'>B`,
    "/css/a.css": `h1 { background: image-set("b2.png" 2x, url(b1.png) type("image/png") 1x) }`,
  });
  const images = async () =>
    (await site.requests()).flatMap(({ path }) => (path.endsWith(".png") ? [path] : [])).sort();
  await expect.poll(images).toEqual(["/c.png", "/css/b1.png"]);
});
