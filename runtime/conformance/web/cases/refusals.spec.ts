import { expect, LOG, test } from "./site";

/** For each outcome, the statements that have it. */
const THROWN = {
  nothing: `stop("red"); stop("#1234"); stop("rgb(1 2 3 / 50%)"); stop("oklch(0.6 0.2 30)"); stop("transparent"); stop("hsla(1.5, 20%, 30%, .4)");
    stop("rgba(300,0.5,0,1e-7)"); stop("color-mix(in srgb, red, blue)"); stop("currentColor"); x.arc(NaN, 0, -1, 0, 1); x.drawImage(new Image(), 0, 0);
    x.drawImage(new OffscreenCanvas(1, 1), 0, 0); x.putImageData(x.createImageData(1, 1), 0, 0); x.createPattern(x.canvas, null); x.roundRect(0, 0, 1, 1);
    move({ easing: "cubic-bezier(.4, -2, 0.2, 1)" }); move({ easing: "linear(0, 1)" }); move({ easing: "steps(2, jump-end)", iterations: Infinity });
    move(1, { opacity: [0, 1, 0], offset: [0, 0.5], easing: ["ease-in-out"] }); document.fonts.check("bold 1em/2 'A B'")`,
  SyntaxError: `stop("var(--a)"); stop(undefined); stop(""); stop("#12345"); stop("brand"); stop("red80"); stop("rgba(NaN,0,0,1)"); stop("hsl(1 2)");
    x.createPattern(x.canvas, "a"); document.fonts.check("Inter"); CSS.registerProperty({ name: "a", inherits: true })`,
  IndexSizeError: `x.arcTo(0, 0, 1, 1, -1); new Path2D().ellipse(0, 0, 1, -1, 0, 0, 1); x.createRadialGradient(0, 0, -1, 0, 0, 1); new ImageData(new Uint8ClampedArray(12), 2)`,
  InvalidStateError: `x.drawImage(broken, 0, 0); x.createPattern(new OffscreenCanvas(0, 1), "")`,
  RangeError: `x.roundRect(0, 0, 1, 1, [-1])`,
  NotSupportedError: `new Audio().playbackRate = 20`,
  TypeError: `x.createLinearGradient(0, 0, NaN, 1); x.fillRect(0, 0); x.drawImage({}, 0, 0); x.getImageData(0, 0, NaN, 1); x.putImageData({}, 0, 0);
    move({ easing: "easeOut" }); move({ easing: "cubic-bezier(2,0,0,1)" }); move({ easing: "var(--a)" }); move(NaN); move({ delay: NaN }); move({ fill: "forward" });
    move({ iterations: "infinite" }); move(1, [{ offset: 1 }, { offset: 0 }]); move(1, [{ offset: 50 }]); move(1, [{ easing: "a" }]);
    new Audio().currentTime = NaN; navigator.mediaSession.setPositionState({ duration: NaN })`,
};

test("arguments that are refused, and images that do not load", async ({ page, site }) => {
  const svg = (inner: string, before = "") =>
    `data:image/svg+xml,${encodeURIComponent(`${before}<svg xmlns="http://www.w3.org/2000/svg">${inner}</svg>`)}`;
  const good = [
    svg(
      `<!-- & < --><style><![CDATA[ a > b & ]]></style><text a='>'>&amp;&#65;</text>`,
      `<?xml version="1.0"?>`,
    ),
    svg("<text>&a;</text>", `<!DOCTYPE svg [<!ENTITY a "b">]>`),
  ];
  const bad = ["&", "&nbsp;", "<g>", "<g a=b/>", `<g a="" a=""/>`, `<use xlink:href="#a"/>`].map(
    (inner) => svg(inner),
  );
  bad.push("data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA");
  await site.serve({
    "/": `${LOG}<img id=broken src=gone.png><canvas></canvas><script>const x = document.querySelector("canvas").getContext("2d");
      const stop = (color) => x.createLinearGradient(0, 0, 1, 1).addColorStop(0, color), move = (timing, frames = null) => broken.animate(frames, timing)</script>
      ${[...good, ...bad].map((src, index) => `<img src="${src}" onload="log(${index})">`).join("")}`,
  });
  expect(await page.evaluate("seen.sort()")).toEqual([0, 1]);
  const calls = Object.entries(THROWN).flatMap(([name, text]) =>
    text.split(/;\s+/).map((call) => [call, name]),
  );
  const outcomes = calls.map(
    ([call]) => `(() => { try { ${call}; return "nothing" } catch ({ name }) { return name } })()`,
  );
  const names: string[] = await page.evaluate(`[${outcomes.join()}]`);
  expect(calls.map(([call], index) => [call, names[index]])).toEqual(calls);
});

test("what the browser logs by itself", async ({ page, site }) => {
  const logged: string[] = [];
  page.on("console", (message) => logged.push(`${message.type()} ${message.text()}`));
  page.on("pageerror", ({ message }) => logged.push(message));
  await site.serve({
    "/": `${LOG}<body><svg viewBox="0,0 9 9" width=1em height=100%><path d="m.5.5-1e2,3a1 1 0 011 1zM0 0" transform="rotate(1,2 3) , scale(2)"/><path d=""/><text x="1 2" dy=".3em" transform=""/><rect width="calc(1px + 2%)"/></svg>
      <svg viewBox="0 0 NaN 1" height=auto><path d="M0 0LNaN 5"/><path d=undefined /><rect width=-1 x="" /><g transform="translate(1,NaN)"/><polygon points="1,2 3"/></svg>
      <form id=f><input name=a required hidden><input value=a pattern="("></form><input type=number id=n><input type=date id=d><p style="user-select: all">a <b>code</b></p>
      <script>f.reportValidity(); n.value = NaN; d.value = "1/2/2024";
      for (const [target, options] of [[window], [document.body], [f], [f, { passive: true }], [document, { passive: false }]]) {
        target.addEventListener("wheel", (event) => event.preventDefault(), { ...options, once: true });
        log(target.dispatchEvent(new WheelEvent("wheel", { cancelable: true })));
      }
      const opening = indexedDB.open("a");
      opening.onupgradeneeded = () => opening.result.createObjectStore("s");
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("s");
        transaction.objectStore("s").get(1).onsuccess = () => { throw new Error("in a request") };
        transaction.onabort = () => { indexedDB.open("b").onupgradeneeded = () => { throw new Error("in an upgrade") } };
        throw new Error("on opening");
      }</script>`,
  });
  await page.locator("#n").pressSequentially("-1e2");
  await page.locator("#d").pressSequentially("01");
  await page.getByText("code").click();
  expect(await page.evaluate("[...seen, String(getSelection()).trim()]")).toEqual([
    true,
    true,
    false,
    true,
    false,
    "a code",
  ]);
  await expect.poll(() => logged).toContain("in an upgrade");
  const starts = [
    `error Error: <svg> attribute viewBox: Expected number, "0 0 NaN 1".`,
    `error Error: <svg> attribute height: Expected length, "auto".`,
    `error Error: <path> attribute d: Expected number, "M0 0LNaN 5".`,
    `error Error: <path> attribute d: Expected moveto path command ('M' or 'm'), "undefined".`,
    `error Error: <rect> attribute width: A negative value is not valid. ("-1")`,
    `error Error: <rect> attribute x: Unexpected end of attribute. Expected length, "".`,
    `error Error: <g> attribute transform: Trailing garbage, "translate(1,NaN)".`,
    "error Pattern attribute value ( is not a valid regular expression",
    "error An invalid form control with name='a' is not focusable.",
    `warning The specified value "NaN" cannot be parsed, or is out of range.`,
    `warning The specified value "1/2/2024" does not conform to the required format, "yyyy-MM-dd".`,
    "error Unable to preventDefault inside passive event listener invocation.",
    "on opening",
    "in a request",
    "in an upgrade",
  ];
  const known = logged.map((text) => starts.find((start) => text.startsWith(start)) ?? text);
  expect(new Set(known)).toEqual(new Set(starts));
});

test("policies hold after a redirect, and in frames", async ({ page, context, site }) => {
  await context.grantPermissions(["geolocation", "clipboard-read", "clipboard-write"]);
  await context.setGeolocation({ latitude: 1, longitude: 1 });
  const states = `new Promise((end) => navigator.geolocation.getCurrentPosition(end, end)).then(({ code = 0 }) => [code, document.fullscreenEnabled].join())`;
  await site.serve({
    "/": {
      body: `${LOG}<script>addEventListener("securitypolicyviolation", (event) => log(event.effectiveDirective))</script>
        <form method=post action=away><button>Go</button></form><iframe src=away></iframe><iframe name=a src=frame></iframe><iframe name=b src=${site.other}/frame></iframe>
        <iframe name=c src=${site.other}/frame allow="camera; geolocation" allowfullscreen></iframe><iframe name=d src=frame sandbox="allow-scripts allow-same-origin"></iframe>`,
      headers: {
        "content-security-policy": `form-action 'self'; frame-src 'self' ${site.other}`,
        "permissions-policy": "camera=(self), clipboard-write=()",
      },
    },
    "/away": { status: 303, headers: { location: `${site.foreign}/end` } },
    "/frame": `<form onsubmit="top.log('submit')"></form>`,
  });
  expect(
    await Promise.all(["a", "b", "c"].map((name) => page.frame(name)!.evaluate(states))),
  ).toEqual(["0,true", "1,false", "0,true"]);
  expect(await page.evaluate(`navigator.clipboard.writeText("").catch(({ name }) => name)`)).toBe(
    "NotAllowedError",
  );
  await page.frame("d")!.evaluate("document.forms[0].requestSubmit()");
  await page.getByText("Go").click({ noWaitAfter: true });
  await expect.poll(() => page.evaluate("seen")).toEqual(["frame-src", "form-action"]);
  expect((await site.requests()).map(({ path }) => path)).not.toContain("/end");
});
