/** The methods with which a test starts a frame's navigations and waits for them. */

import { unsupported } from "../../base/errors";
import { nextTask } from "../../base/timing";
import { hasBackgroundWork } from "../../loader/background-work";
import type { Exchange } from "../../network/messages";
import { checkOptions } from "../unsupported-members";
import { urlMatches, type UrlPattern } from "../urls";
import type { FrameHost } from "./frame-host";
import { responseOf } from "./request-response";

interface Options {
  timeout?: number;
  signal?: AbortSignal;
  waitUntil?: string;
  referer?: string;
  url?: UrlPattern;
}

type Move = (log: string[]) => Promise<Exchange | null | undefined>;

const STATES = ["load", "domcontentloaded", "networkidle", "commit"];
const MAX_START_UP_TURNS = 500;

function checkState(name: string, state = "load"): string {
  if (STATES.includes(state.replace(/^networkidle0$/, "networkidle")))
    return state.replace(/0$/, "");
  throw new Error(`${name}: expected one of (${STATES.join("|")})`);
}

function addressOf(given: string, baseURL: string | undefined): string {
  const url = /^(localhost|127\.0\.0\.1)\b/.test(given) && !baseURL ? `http://${given}` : given;
  if (!URL.canParse(url, baseURL))
    throw new Error(`Cannot navigate to invalid URL "${url}"; is a baseURL set?`);
  const { href, protocol } = new URL(url, baseURL);
  return /^(https?|about|data|blob):/.test(href)
    ? href
    : unsupported(`Going to a ${protocol} address`);
}

export function loadMembers(frame: FrameHost, kind: "page" | "frame"): object {
  const { navigation, tab } = frame;

  /** Runs `move`, then waits for a load state of the resulting document, all under one timeout. */
  const load = async (
    name: string,
    options: Options,
    extra: string[],
    move: Move,
  ): Promise<object | null> => {
    const call = `${kind}.${name}`;
    checkOptions(call, options, ["timeout", "signal", "waitUntil", ...extra]);
    tab.context.owner.used();
    const log: string[] = [];
    let state = "";
    const exchange = await frame.within(call, options, log, async () => {
      state = checkState(name === "waitForLoadState" ? "state" : "waitUntil", options.waitUntil);
      const arrival = move(log).then(async (arrived) => {
        await frame.reached(state === "networkidle" ? "domcontentloaded" : state);
        return arrived;
      });
      const arrived = await (name.startsWith("wait") ? arrival : tab.during(arrival));
      await frame.reached(state);
      return arrived;
    });
    // `networkidle` may have been reached long ago, and a browser would have the latest responses by now.
    if (state === "networkidle")
      await navigation.network.catchUp(({ resourceType }) => resourceType !== "eventsource");
    // Many apps render only once their local database is open.
    const rest = async (): Promise<void> => {
      for (let turn = 0; turn < MAX_START_UP_TURNS && hasBackgroundWork(); turn++) await nextTask();
      if (state !== "commit" && !navigation.isClosed) await frame.driver.finish(undefined);
    };
    await tab.during(rest());
    return responseOf(exchange);
  };

  /** A browser is slower to run the test's next step, which gives pending writes and navigations time to finish. */
  const catchUp = async (): Promise<void> => {
    await nextTask();
    await navigation.network.catchUp(
      ({ method, resourceType }) => method !== "GET" || resourceType === "document",
    );
  };
  const traverse =
    (name: string, delta: number) =>
    (options: Options = {}) =>
      load(name, options, [], () => catchUp().then(() => navigation.traverse(delta)));
  const isAt = (url?: UrlPattern): boolean =>
    urlMatches(tab.context.options.baseURL, navigation.url, url);
  const arrivalAt = (
    url: UrlPattern | undefined,
    { waitUntil = "load" }: Options,
    log: string[],
  ): ReturnType<Move> => {
    log.push(
      `waiting for navigation${typeof url === "string" ? ` to "${url}"` : ""} until "${waitUntil}"`,
    );
    return frame.nextNavigation(
      () => log.push(`  navigated to "${navigation.url}"`) > 0 && isAt(url),
    );
  };

  return {
    goto: (url: string, options: Options = {}) =>
      load("goto", options, ["referer"], async (log) => {
        log.push(`navigating to "${url}", waiting until "${options.waitUntil ?? "load"}"`);
        const { referer: referrer } = options;
        const extra = { ...tab.context.extraHeaders, ...navigation.network.extraHeaders }.referer;
        if (referrer && extra && referrer !== extra)
          throw new Error('"referer" is already specified as extra HTTP header');
        const address = addressOf(url, tab.context.options.baseURL);
        await catchUp();
        return navigation.open(address, { referrer });
      }),
    ...(kind === "page" && {
      reload: traverse("reload", 0),
      goBack: traverse("goBack", -1),
      goForward: traverse("goForward", 1),
    }),
    setContent: async (html: string, options: Options = {}) =>
      void (await load("setContent", options, [], async (log) => {
        log.push(`setting frame content, waiting until "${options.waitUntil ?? "load"}"`);
        await navigation.committed();
        frame.restart();
        const { document } = navigation.document.window;
        document.open();
        document.write(html);
        document.close();
        return null;
      })),
    waitForLoadState: async (state?: string, options: Options = {}) =>
      void (await load("waitForLoadState", { ...options, waitUntil: state }, [], async () => null)),
    waitForURL: async (url: UrlPattern, options: Options = {}) =>
      void (await load("waitForURL", options, [], async (log) =>
        isAt(url) ? null : arrivalAt(url, options, log),
      )),
    waitForNavigation: (options: Options = {}) =>
      load("waitForNavigation", options, ["url"], (log) => arrivalAt(options.url, options, log)),
  };
}
