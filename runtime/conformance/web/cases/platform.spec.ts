import type { Page } from "@playwright/test";
import { expect, LOG, test } from "./site";

/** Each key is the body of an async function. An error gives its name. */
async function expectFacts(page: Page, facts: Record<string, unknown>): Promise<void> {
  const bodies = Object.keys(facts).map(
    (code) => `async () => { ${/\breturn\b/.test(code) ? "" : "return"} ${code} }`,
  );
  const found: unknown[] = await page.evaluate(`(async () => { const all = [];
    for (const each of [${bodies}]) all.push(await each().catch((error) => error.name)); return all })()`);
  expect(Object.fromEntries(Object.keys(facts).map((code, at) => [code, found[at]]))).toEqual(
    facts,
  );
}

test("drawing, geometry and motion", async ({ page, site }) => {
  await site.serve({
    "/": `${LOG}</head><canvas></canvas><p onpointerdown="log(localName)">x</p><svg><g transform="translate(3, 4) scale(2)"><rect width="5"/></g></svg>`,
  });
  await expectFacts(page, {
    "const c = document.querySelector('canvas').getContext('2d'); c.save(); c.lineWidth = 3; c.translate(2, 0); const e = c.getTransform().e; c.restore(); c.fill(new Path2D('M0 0')); return [e, c.lineWidth, c.measureText('ab').width > 0, c instanceof CanvasRenderingContext2D]":
      [2, 1, true, true],
    "new OffscreenCanvas(2, 2).getContext('2d').getImageData(0, 0, 2, 1).data.length": 8,
    "new OffscreenCanvas(2, 2).getContext('2d').arc(0, 0, -1, 0, 1)": "IndexSizeError",
    "String(new WebKitCSSMatrix('translate(2px, 4px) scale(2)').inverse())":
      "matrix(0.5, 0, 0, 0.5, -1, -2)",
    "new DOMPoint(1, 0).matrixTransform(new DOMMatrix().rotate(90)).y": 1,
    "new DOMMatrix('oops')": "SyntaxError",
    "const g = document.querySelector('g'); return [g.transform.baseVal.consolidate().matrix.f, g.firstChild.width.baseVal.value, g instanceof SVGGraphicsElement, g instanceof SVGPathElement, g.getCTM().a]":
      [4, 5, true, false, 2],
    "const p = document.querySelector('p'), a = p.animate({ opacity: [1, 0.5] }, { duration: 20, fill: 'both' }); const n = p.getAnimations().length; await a.finished; a.commitStyles(); a.cancel(); return [n, p.style.opacity, a.playState, p.getAnimations().length]":
      [1, "0.5", "idle", 0],
    "const order = []; const t = document.startViewTransition(() => order.push('update')); order.push('after'); await t.finished; return order":
      ["after", "update"],
    "const e = new PointerEvent('pointerdown', { pointerId: 4, clientX: 2 }); document.querySelector('p').dispatchEvent(e); return [e.pointerId, e.width, e.clientX, e.movementX, seen, e.timeStamp < 1e6]":
      [4, 1, 2, 0, ["p"], true],
    "[new TransitionEvent('a', { propertyName: 'top' }).propertyName, new DragEvent('a') instanceof MouseEvent]":
      ["top", true],
    "const p = document.createElement('p'); p.part.add('a'); p.autofocus = true; p.spellcheck = false; return p.outerHTML":
      '<p part="a" autofocus="" spellcheck="false"></p>',
    "const v = document.createElement('video'); v.src = '/none'; return v.play()":
      "NotSupportedError",
    "new FontFace('a', 'url(/none)').load()": "NetworkError",
  });
});

test("the browser's services", async ({ page, site }) => {
  await site.serve({ "/": `${LOG}</head>x` });
  await expectFacts(page, {
    "performance.mark('a', { startTime: 2 }); return [performance.measure('m', { start: 'a', end: 5 }).duration, performance.getEntriesByType('navigation')[0].type]":
      [3, "navigate"],
    "const change = new Promise((done) => cookieStore.addEventListener('change', done)); await cookieStore.set('a', 'b'); return [(await change).changed[0].name, (await cookieStore.get('a')).value]":
      ["a", "b"],
    "class A extends HTMLElement {} customElements.define('x-a', A); document.body.ariaControlsElements = [document.head]; return [customElements.getName(A), document.body.ariaControlsElements.length, {} instanceof Temporal.Instant]":
      ["x-a", 1, false],
    "void (new CloseWatcher().onclose = () => log('closed'))": undefined,
    "try { [].values().includes(1) } catch {} Iterator.prototype.includes = () => 1; return [].values().includes(2)": 1,
    "performance.measure('m', 'none')": "SyntaxError",
    "new Promise((done) => new PerformanceObserver((list) => done(list.getEntries()[0].name)).observe({ type: 'mark', buffered: true }))":
      "a",
    "navigator.locks.request('a', () => navigator.locks.request('a', { ifAvailable: true }, (lock) => [lock]))":
      [null],
    "[(await navigator.permissions.query({ name: 'camera' })).state, Notification.permission]": [
      "prompt",
      "denied",
    ],
    "new Promise((done) => navigator.geolocation.getCurrentPosition(done, (error) => done(error.code === error.PERMISSION_DENIED)))": true,
    "navigator.clipboard.readText()": "NotAllowedError",
    "[await navigator.serviceWorker.getRegistrations(), navigator.serviceWorker.controller, isSecureContext, navigation.currentEntry.url === location.href]":
      [[], null, true, true],
    "await (await caches.open('a')).put('/k', new Response('v')); return (await caches.match('/k')).text()":
      "v",
    "const d = new DataTransfer(); d.setData('Text', 'a'); d.items.add(new File([''], 'f')); return [d.types, d.files[0].name, d.items.length]":
      [["text/plain", "Files"], "f", 2],
    "String(trustedTypes.createPolicy('a', { createHTML: (text) => text + '!' }).createHTML('b'))":
      "b!",
    "new URLPattern({ pathname: '/a/:id' }).exec('http://x/a/7').pathname.groups.id": "7",
    "const order = []; await Promise.all(['background', 'user-blocking'].map((priority) => scheduler.postTask(() => order.push(priority), { priority }))); return order":
      ["user-blocking", "background"],
    "const signal = AbortSignal.timeout(1); await new Promise((done) => (signal.onabort = done)); return [signal.reason.name, signal instanceof AbortSignal]":
      ["TimeoutError", true],
    "[[...new Set([1]).union(new Set([2]))], [1, 2, 3].values().drop(1).take(1).toArray(), Object.groupBy([1], String)[1], Uint8Array.fromHex('ff').toBase64()]":
      [[1, 2], [2], [1], "/w=="],
    "Object.getPrototypeOf(structuredClone({ a: {} }).a) === Object.prototype": true,
    "for (const owner of [window, navigator, document, document.body]) for (const name in owner) owner[name]; window.EyeDropper = 1; return [typeof AudioContext, {} instanceof MediaStream, !!navigator.usb, EyeDropper]":
      ["function", false, true, 1],
  });
  await page.keyboard.press("Escape");
  await expect.poll(() => page.evaluate("seen")).toEqual(["closed"]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await expectFacts(page, {
    "await navigator.clipboard.writeText('a'); return (await (await navigator.clipboard.read())[0].getType('text/plain')).text()":
      "a",
    "(await navigator.permissions.query({ name: 'camera' })).state": "denied",
  });
  await page.goto("about:blank");
  await expectFacts(page, {
    "[isSecureContext, 'locks' in navigator, 'caches' in window, !!crypto.subtle]": [
      false,
      false,
      false,
      false,
    ],
  });
});

test("timers, channels and workers", async ({ page, site }) => {
  const body = `onmessage = ({ data }) => data.port.postMessage([self instanceof WorkerGlobalScope, typeof window, typeof setImmediate, typeof OffscreenCanvas, !!navigator.locks])`;
  await site.serve({
    "/": `${LOG}</head>x`,
    "/w.js": { body, headers: { "content-type": "text/javascript" } },
  });
  await expectFacts(page, {
    "const order = []; setTimeout(() => order.push(5), 5); setTimeout(() => order.push(0)); await new Promise((done) => setTimeout(done, 20)); return order":
      [0, 5],
    "const [a, b] = await Promise.all([0, 1].map(() => new Promise(requestAnimationFrame))); return a === b": true,
    "const { port1, port2 } = new MessageChannel(); new Worker('/w.js').postMessage({ port: port2 }, [port2]); return new Promise((done) => (port1.onmessage = ({ data }) => done(data)))":
      [true, "undefined", "undefined", "function", true],
    "structuredClone(new MessageChannel().port1)": "DataCloneError",
    "structuredClone({ at: new URL(location.href) })": "DataCloneError",
    "structuredClone([new FormData()])": "DataCloneError",
  });
});

test("a clock leaves earlier timers alone, and passes on the error of its own", async ({
  page,
  site,
}) => {
  await site.serve({ "/": `${LOG}<script>setTimeout(() => log("real"), 60000)</script></head>x` });
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(5000);
  await page.evaluate(
    `setTimeout(() => { throw new Error("boom") }, 10); setTimeout(() => log(Date.now()), 20)`,
  );
  await expect(page.clock.runFor("02:00")).rejects.toThrow("boom");
  expect(await page.evaluate("seen")).toEqual([5020]);
  await page.reload();
  expect(await page.evaluate("Date.now()")).toBe(125_000);
});

test.describe("in another place", () => {
  test.use({
    timezoneId: "America/New_York",
    locale: "de-DE",
    permissions: ["geolocation"],
    geolocation: { latitude: 1, longitude: 2 },
  });
  const ownOffset = new Date(0).getTimezoneOffset();

  test("a page has its zone, and the test keeps its own", async ({ page, site }) => {
    await site.serve({ "/": "x" });
    expect(new Date(0).getTimezoneOffset()).toBe(ownOffset);
    await expectFacts(page, {
      "[new Date(0).getHours(), new Date(0).getTimezoneOffset(), new Date(0).toString().slice(0, 33), new Date(0).toLocaleString()]":
        [19, 300, "Wed Dec 31 1969 19:00:00 GMT-0500", "31.12.1969, 19:00:00"],
      "[new Date(2024, 2, 10, 2, 30), new Date(2024, 10, 3, 1, 30), new Date('2024-07-01'), new Date('2024-07-01T00:00'), new Date('July 1, 2024'), new Date('2024-07-01T00:00+02:00')].map((date) => date.toISOString().slice(11, 16))":
        ["07:30", "05:30", "00:00", "04:00", "04:00", "22:00"],
      "const date = new Date(2024, 0, 1); date.setMonth(6); return [date.getUTCHours(), Intl.DateTimeFormat().resolvedOptions().timeZone, date.constructor === Date]":
        [4, "America/New_York", true],
      "new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.longitude)))": 2,
    });
  });
});
