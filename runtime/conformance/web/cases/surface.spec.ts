import fs from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./site";
import { readSurface } from "./surface";

const DATA = new URL("../../../src/platform/chromium.json", import.meta.url);
const known = JSON.parse(fs.readFileSync(DATA, "utf8"));
const nameOf = (member: string) => /\.?\w+/.exec(member)?.[0] ?? "";

/** `RECORD_SURFACE=1`, in Chromium, reads the file anew. */
async function record(page: Page): Promise<void> {
  const secure = await page.evaluate(readSurface);
  const worker: typeof secure = await page.evaluate(
    (code) =>
      new Promise<never>((resolve) => {
        const url = URL.createObjectURL(new Blob([`postMessage((${code})())`]));
        new Worker(url).onmessage = ({ data }) => resolve(data as never);
      }),
    String(readSurface),
  );
  await page.goto("about:blank");
  const open = await page.evaluate(readSurface);
  const interfaces = Object.entries(secure).map(([name, members]) => {
    const names = new Set(open[name]?.map(nameOf));
    const isGated = (member: string, index: number) =>
      open[name] ? index > 0 && !names.has(nameOf(member)) : index === 0;
    return [name, members.map((each, index) => (isGated(each, index) ? "!" : "") + each).join(" ")];
  });
  const { globalThis: own, ...classes } = worker;
  const inherited = [...worker.WorkerGlobalScope.slice(1), ...own].map(nameOf);
  const data = {
    version: Number.parseInt(page.context().browser()!.version()),
    worker: [...Object.keys(classes), ...inherited].join(" "),
    workerNavigator: worker.WorkerNavigator.slice(1).map(nameOf).join(" "),
    interfaces: Object.fromEntries(interfaces.sort()),
  };
  fs.writeFileSync(DATA, `${JSON.stringify(data, null, 1)}\n`);
}

test("a page finds the globals and members that Chromium has", async ({ page, site }) => {
  await site.serve({ "/": "<!doctype html>" });
  if (process.env.RECORD_SURFACE) return record(page);
  const wanted = Object.entries<string>(known.interfaces).map(([name, text]) => {
    const members = text.split(" ").slice(name === "globalThis" ? 0 : 1);
    return [name, members.map(nameOf)] as const;
  });
  const missing = await page.evaluate((interfaces) => {
    // The others have their fields on each instance.
    const CHECKED =
      /^(globalThis|Navigator|Range|Selection|Performance|Screen|CSS|URL|Object|Array|Set|Promise|Document|ShadowRoot|\w*Element|\w*Event)$/;
    const scope = globalThis as any;
    return interfaces.flatMap(([name, members]) => {
      if (!(name in scope)) return name;
      if (!CHECKED.test(name)) return [];
      const owner = scope[name];
      const has = (member: string) =>
        member.startsWith(".") ? member.slice(1) in owner : member in (owner.prototype ?? owner);
      return members.filter((member) => !has(member)).map((member) => `${name}.${member}`);
    });
  }, wanted);
  // Another version of Chromium, or one on another system, has a few names less.
  expect(missing.length, missing.join(" ")).toBeLessThan(
    process.env.CHROMIUM === "/none" ? 1 : 500,
  );
  const foreign = ["setImmediate", "process", "Buffer", "require", "global", "SharedArrayBuffer"];
  expect(await page.evaluate((names) => names.filter((name) => name in window), foreign)).toEqual(
    [],
  );
});
