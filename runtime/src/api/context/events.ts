/** The events of pages and contexts: their names, `waitForEvent`, and lists of recent events. */

import { currentRun } from "../../base/current-run";
import type { Emitter, Listener } from "../emitter";
import { checkOptions } from "../unsupported-members";
import { Limit, type Timeout } from "../call-timeout";
import { untilTestEnds } from "../waiting";

export interface WaitOptions extends Timeout {
  predicate?: Listener;
}

const NETWORK = ["request", "response", "requestfinished", "requestfailed"];
const FRAMES = ["frameattached", "framedetached", "framenavigated"];
const MAX_RECENT = 200;

/** Maps each page event that the context also emits to its name on the context. */
export const CONTEXT_EVENTS: Record<string, string | undefined> = {
  ...Object.fromEntries(
    [...NETWORK, ...FRAMES, "console", "dialog", "download"].map((name) => [name, name]),
  ),
  pageerror: "weberror",
  load: "pageload",
  close: "pageclose",
};
export const PAGE_EVENTS = [
  ...Object.keys(CONTEXT_EVENTS),
  "domcontentloaded",
  "popup",
  "websocket",
  "worker",
  "crash",
];

interface Wait {
  call: string;
  event: string;
  events: Emitter;
  /** The default timeout. */
  timeout: number;
  about?: string;
}

/** Rejects if the page or context closes first. */
export async function waitForEvent(
  { call, event, events, timeout, about }: Wait,
  how: WaitOptions | Listener = {},
): Promise<unknown> {
  const { predicate, ...options }: WaitOptions =
    typeof how === "function" ? { predicate: how } : how;
  checkOptions(call, options, ["timeout", "signal"]);
  // `Limit` interrupts a wait only for a host that has `navigation`.
  const limit = new Limit(
    { navigation: () => undefined },
    call,
    options.timeout ?? timeout,
    options.signal,
  );
  const run = currentRun();
  const listeners: [string, Listener][] = [];
  limit.subject = about ?? `event "${event}"`;
  if (run) run.waitingFor = `${limit.subject} (${call})`;
  const arrival = new Promise((resolve, reject) => {
    const test = async (value: unknown): Promise<unknown> =>
      (!predicate || (await predicate(value))) && resolve(value);
    listeners.push([event, (value) => void test(value).catch(reject)]);
    if (event !== "close")
      listeners.push([
        "close",
        () => reject(new Error(`${call}: Target page, context or browser has been closed`)),
      ]);
    for (const [name, listener] of listeners) events.add(name, listener);
  });
  try {
    const value = await untilTestEnds(limit.race(arrival));
    if (run) run.waitingFor = undefined;
    return value;
  } catch (error) {
    const { message } = error as Error;
    throw Object.assign(error as Error, {
      message: message.replace(/(?<=ms exceeded)\./, ` while waiting for event "${event}"`),
    });
  } finally {
    for (const [name, listener] of listeners) events.remove(name, listener);
  }
}

export class Recent<Item> {
  private items: Item[] = [];
  /** How many items were added since the last navigation. */
  private fresh = 0;

  add(item: Item): Item {
    if (this.items.push(item) > MAX_RECENT) this.items.shift();
    this.fresh++;
    return item;
  }

  mark(): void {
    this.fresh = 0;
  }

  readonly clear = (): void => void (this.items = []);

  readonly list = ({ filter = "since-navigation" } = {}): Item[] =>
    this.items.slice(filter === "all" ? 0 : Math.max(0, this.items.length - this.fresh));
}
