/** Nominal sizes. Where the CSS gives every length, they are Chromium's. */

import { expect, LOG, test } from "./site";

const RECTS = `Object.fromEntries([...document.querySelectorAll("[id]")].map((each) => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [each.id, [x, y, width, height].map(Math.round).join(" ")] }))`;

test("boxes follow the page's CSS", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}<style>
      :root { --unit: .25rem } * { box-sizing: border-box } body { margin: 0 }
      #app { display: flex; flex-direction: column; height: 100vh }
      #bar { height: calc(var(--unit) * 10); padding: 0 var(--unit) }
      #row { display: flex; flex: 1; gap: 20px; min-height: 0 }
      #side { width: 200px; flex: none; position: relative }
      #main { flex: 1; overflow: hidden; display: grid; grid-template-columns: repeat(2, 1fr); grid-template-rows: 100px }
      #badge { position: absolute; right: 10px; bottom: 10%; width: 30px; height: 20px }
      #modal { position: fixed; top: 50%; left: 50%; width: min(400px, 90%); aspect-ratio: 2; transform: translate(-50%, -50%) }
    </style></head><div id=app><div id=bar></div><div id=row><div id=side><i id=badge></i></div>
      <div id=main><div id=one></div><div id=two></div></div></div></div><div id=modal></div><p id=none hidden>x</p>
      <script>log(${RECTS}); bar.style.height = "60px"; log(row.offsetTop, 0); log(getComputedStyle(two).width)</script>`,
  });
  expect(await page.evaluate("seen")).toEqual([
    {
      app: "0 0 1280 720",
      bar: "0 0 1280 40",
      row: "0 40 1280 680",
      side: "0 40 200 680",
      badge: "160 632 30 20",
      main: "220 40 1060 680",
      one: "220 40 530 100",
      two: "750 40 530 100",
      modal: "440 260 400 200",
      none: "0 0 0 0",
    },
    60,
    "530px",
  ]);
});

test("what shows has a size, and observers hear of its changes", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}</head><button>Menu</button><ul hidden><li>One</li></ul><script>
      const [button, list] = document.querySelectorAll("button, ul");
      new ResizeObserver(([{ contentRect }]) => log(contentRect.height > 0 && list.offsetWidth > 0)).observe(list);
      button.onclick = ({ clientX, clientY }) => {
        log(document.elementFromPoint(clientX, clientY).localName + button.getClientRects().length + list.getClientRects().length);
        list.hidden = false };
      </script>`,
  });
  await expect.poll(() => page.evaluate("seen")).toEqual([false]);
  await page.getByRole("button").click();
  await expect.poll(() => page.evaluate("seen")).toEqual([false, "button10", true]);
});

test("scrolling moves what is in view, and sends its event", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}</head><button>End</button><div id=list style="height: 100px; overflow: auto">
      <p id=first style="height: 900px; margin: 0"></p><p id=last style="height: 50px; margin: 0"></p></div>
      <div style="height: 3000px"></div><footer id=far>Foot</footer><script>
      const observer = new IntersectionObserver((all) => all.forEach((each) => each.isIntersecting && log(each.target.id)));
      for (const each of [first, last, far]) observer.observe(each);
      list.onscroll = () => log(list.scrollTop);
      document.querySelector("button").onclick = () => list.scrollTo({ top: 1e6 })</script>`,
  });
  await expect.poll(() => page.evaluate("seen")).toEqual(["first"]);
  await page.getByRole("button").click();
  await expect.poll(() => page.evaluate("seen.slice(1).sort()")).toEqual([850, "last"]);
  await page.getByText("Foot").hover();
  await expect.poll(() => page.evaluate("seen.at(-1)")).toBe("far");
});

test("a click's position decides what it hits", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}</head><div id=back style="position: fixed; inset: 0; display: flex; align-items: center; justify-content: center">
      <p id=panel style="width: 300px; height: 200px"></p></div>
      <script>back.onclick = (event) => log([event.target.id, event.offsetX].join())</script>`,
  });
  await page.locator("#back").click({ position: { x: 5, y: 5 } });
  await page.locator("#back").click({ position: { x: 640, y: 360 } });
  expect(await page.evaluate("seen")).toEqual(["back,5", "panel,150"]);
});

test("a click on a control's wrapper lands on its label", async ({ page, site }) => {
  await site.serve({
    "/": `<!doctype html><x-box style="display: inline-flex"><div><input id=a type=checkbox></div><label for=a>Atomic mass</label></x-box>`,
  });
  await page.locator("x-box").click();
  await expect(page.getByRole("checkbox")).toBeChecked();
});

test("a layer covers by its styles, whatever its name", async ({ page, site }) => {
  const card = (layer: string) =>
    `<section style="position: relative"><button>Go</button><aside style="position: absolute; inset: 0; ${layer}"></aside></section>`;
  await site.serve({
    "/": `<!doctype html>${card("")}${card("z-index: -1")}${card("pointer-events: none")}`,
  });
  const buttons = page.getByRole("button");
  await expect(buttons.first().click({ timeout: 1000 })).rejects.toThrow("intercepts pointer");
  await buttons.nth(1).click();
  await buttons.nth(2).click();
});
