/** Playwright's `page.clock`. Each page runs the clock script of the project's Playwright version. */

import { asError } from "../../base/errors";
import { pageScript } from "../playwright-core";
import type { Context } from "./context";

type Time = number | string | Date;

function toEpoch(time: Time): number {
  const epoch = new Date(time).getTime();
  if (Number.isNaN(epoch)) throw new Error(`Invalid date: ${String(time)}`);
  return epoch;
}

function toDuration(ticks: number | string): number {
  if (typeof ticks === "number") return ticks;
  if (!/^((\d\d:){0,2}\d\d?)?$/.test(ticks))
    throw new Error("Clock only understands numbers, 'mm:ss' and 'hh:mm:ss'");
  const parts = ticks.split(":").map(Number);
  if (parts.some((part) => part >= 60)) throw new Error(`Invalid time ${ticks}`);
  return parts.reduce((seconds, part) => seconds * 60 + part, 0) * 1000;
}

export function clockApi(context: Context): object {
  let isInstalled = false;

  const inEveryPage = (text: string): Promise<unknown> =>
    Promise.all(
      context.navigations.map(async ({ documentIfAny: page }) => {
        if (!page || page.closed.aborted) return;
        const gone = new Promise((resolve) => page.closed.addEventListener("abort", resolve));
        await Promise.race([page.scripts.code.run({ text }), gone]);
        await page.tasks.drain();
      }),
    );
  const send = async (method: string, argument?: number): Promise<void> => {
    // In a browser, pending responses would have arrived by now. A late response would see the new time.
    for (const { navigation } of context.tabs)
      await navigation.network.catchUp(({ resourceType }) => resourceType !== "eventsource");
    if (!isInstalled) {
      isInstalled = true;
      const text = `(() => { const module = {}; ${pageScript("clock")}
        globalThis.__pwClock ??= module.exports.inject()(globalThis, "chromium") })()`;
      context.initScripts.push({ text });
      await inEveryPage(text);
    }
    // Pages that open later replay the log of clock calls.
    const text = `globalThis.__pwClock.controller.log("${method}", ${context.clock.now()}, ${argument})`;
    context.initScripts.push({ text });
    await inEveryPage(`globalThis.__pwClock?.controller.${method}(${argument})`).catch((thrown) => {
      const { name, message } = asError(thrown);
      throw new Error(`clock.${method}: ${name}: ${message}`);
    });
  };
  return {
    install: async ({ time = context.clock.now() }: { time?: Time } = {}) =>
      send("install", toEpoch(time)),
    setSystemTime: async (time: Time) => send("setSystemTime", toEpoch(time)),
    setFixedTime: async (time: Time) => send("setFixedTime", toEpoch(time)),
    pauseAt: async (time: Time) => send("pauseAt", toEpoch(time)),
    runFor: async (ticks: number | string) => send("runFor", toDuration(ticks)),
    fastForward: async (ticks: number | string) => send("fastForward", toDuration(ticks)),
    resume: () => send("resume"),
  };
}
