/** One navigation, from its start until the new document replaces the old one. */

import { nextTask } from "../base/timing";
import { type Exchange, type Initiator, NetworkFailure, toOutgoing } from "../network/messages";
import type { Received } from "../network/network";
import { refusalOf } from "./frames";
import type { Visit } from "./history";
import { prepareWindowFor } from "./jsdom-window";
import type { Navigation } from "./navigation";
import { type Content, contentOf } from "./response-document";
import { objectsToLeaving } from "./page-lifecycle";
import { ERROR_PAGE, withFrames } from "./link-targets";

/** Commits a document. An error page has no content. */
type Show = (arrival: Visit, content?: Content, exchange?: Exchange | null) => void;

/** A browser has already sent a form's request by the time that anything can cancel it. */
const TIME_TO_POST = 50;
const SLOW_ANSWER = 3;

export async function fetchPage(
  { network, parent }: Navigation,
  visit: Visit,
  more: Pick<Initiator, "signal" | "checkRedirect"> = {},
): Promise<Received> {
  const { url, initiator: from = "", post, referrer, referrerPolicy, cache } = visit;
  const outgoing = post
    ? await toOutgoing(new Request(url, post), "document")
    : { url, method: "GET", headers: {}, body: null, resourceType: "document" };
  const terms = { ...more, from, cache, referrer, referrerPolicy, isFrame: !!parent };
  return network.send(outgoing, { mode: "navigate", credentials: "include", ...terms });
}

export function save(
  { embedder }: Navigation,
  { url, status, headers, body }: Received,
  name = "",
): void {
  embedder.download(
    url,
    headers,
    name,
    status < 400 ? body.bytes : Promise.reject(new Error("canceled")),
  );
}

/** Runs the `beforeunload` listeners. If one asks for the dialog, resolves to the test's answer. */
export function askToLeave(navigation: Navigation): Promise<boolean> | undefined {
  return withFrames(navigation).filter(objectsToLeaving).length
    ? navigation.embedder.mayLeave()
    : undefined;
}

export const abortedAt = (url: string): Error => new NetworkFailure(`net::ERR_ABORTED at ${url}`);

/** Resolves to the document's request, or to null if it needed none. Rejects at once when cancelled. */
export function loadPage(
  navigation: Navigation,
  visit: Visit,
  source: Navigation | undefined,
  cancel: AbortSignal,
  show: Show,
): Promise<Exchange | null> {
  const { url } = visit;
  const { embedder, parent, profile } = navigation;
  const request = new AbortController();
  const goOn = (mayGoOn = true): void => {
    if (cancel.aborted || !mayGoOn) throw abortedAt(url);
  };
  const fail = ({ message }: Pick<Error, "message">): never => {
    goOn(message !== "net::ERR_ABORTED");
    const failure = new NetworkFailure(`${message} at ${url}`);
    embedder.failed(failure);
    show({ url: ERROR_PAGE });
    throw failure;
  };
  const formGuard = visit.isForm && !visit.cache ? source?.documentIfAny?.guard : undefined;
  const mayFrame = (address: string, isRedirect = false): boolean =>
    parent?.documentIfAny?.guard.allows(address, "frame", {}, isRedirect) ?? true;
  const checkRedirect = (next: string): void => {
    if (formGuard?.allows(next, "form", {}, true) === false)
      throw new NetworkFailure("net::ERR_ABORTED");
    if (!mayFrame(next, true)) throw new NetworkFailure("net::ERR_BLOCKED_BY_CSP");
  };
  const work = async (): Promise<Exchange | null> => {
    const isLocal = url.startsWith("about:") || url === ERROR_PAGE;
    // If one task submits several forms, only the last is sent.
    const isBlocked = !isLocal && !mayFrame(url);
    if (visit.isForm || isLocal || isBlocked) await nextTask();
    goOn();
    if (isBlocked) fail({ message: "net::ERR_BLOCKED_BY_CSP" });
    const question = askToLeave(navigation);
    if (question) goOn(await question);
    if (isLocal) {
      show(visit, url === ERROR_PAGE ? undefined : { html: visit.html ?? "" });
      return null;
    }
    const start = profile.clock.elapsed();
    // The response to a POST is usually a redirect, to a URL that is not known yet.
    const early = visit.post ? undefined : setTimeout(prepareWindowFor, SLOW_ANSWER, url);
    const received = await fetchPage(navigation, visit, { signal: request.signal, checkRedirect })
      .finally(() => clearTimeout(early))
      .catch(fail);
    const responseStart = profile.clock.elapsed() - start;
    goOn(![204, 205].includes(received.status));
    const refusal = parent && refusalOf(received, navigation);
    if (refusal) {
      embedder.log("error", [refusal]);
      profile.problems.push(refusal);
      fail({ message: "net::ERR_BLOCKED_BY_RESPONSE" });
    }
    const content = await contentOf(received);
    goOn();
    if (!content) {
      if (received.status < 400) save(navigation, received);
      throw new NetworkFailure("Download is starting");
    }
    const post = received.outgoing.method === "POST" ? visit.post : undefined;
    const timing = { responseStart, responseEnd: profile.clock.elapsed() - start };
    show({ ...visit, url: received.url, post }, { ...content, timing }, received.exchange);
    return received.exchange;
  };
  return new Promise((resolve, reject) => {
    cancel.addEventListener("abort", () => {
      if (visit.post) setTimeout(() => request.abort(), TIME_TO_POST);
      else setImmediate(() => request.abort());
      reject(abortedAt(url));
    });
    work().then(resolve, reject);
  });
}
