/** A tab's current document, and the ways to another: links, `location`, history and `page.goto`. */

import { missingMember } from "../base/errors";
import { defineAll } from "../base/patch";
import type { Device } from "../css/media";
import { originOf, refererOf } from "../network/headers";
import {
  decode,
  encodingOf,
  type HeaderMap,
  mediaType,
  NetworkFailure,
  toOutgoing,
  type Exchange,
} from "../network/messages";
import type { Network, Received } from "../network/network";
import { LoadedDocument, type Owner } from "./document";
import type { Embedder } from "./embedder";
import { type Entry, SessionHistory, type Visit } from "./history";
import type { Link } from "./links";
import type { Profile } from "./profile";
import { clone } from "./structured-clone";
import { Areas } from "./web-storage";

const BLANK = "about:blank";
const ERROR_PAGE = "chrome-error://chromewebdata/";
const IMAGE = "<img>";
const SHOWN_AS_TEXT = /^text\/(?!csv)|[/+](json|xml|javascript)$/;

function withoutHash(url: string): string {
  return url.replace(/#.*/, "");
}

function refusingOthers(kind: string, members: object): object {
  return new Proxy(members, {
    get: (target, name) =>
      typeof name === "symbol" || name in target
        ? Reflect.get(target, name)
        : missingMember(kind, name),
  });
}

/** The document that a browser makes of a response. Undefined for one that it saves instead. */
async function htmlOf({ headers, body }: Received): Promise<string | undefined> {
  const type = mediaType(headers);
  if (/^attachment/i.test(headers["content-disposition"] ?? "")) return undefined;
  if (type.startsWith("image/")) return IMAGE;
  if (type && !SHOWN_AS_TEXT.test(type)) return undefined;
  const text = decode(
    await body.bytes.catch(() => Promise.reject(new NetworkFailure("net::ERR_ABORTED"))),
    headers,
  );
  const isHtml = type ? type.includes("html") : /^\s*</.test(text);
  return isHtml ? text : `<pre>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre>`;
}

export class Navigation implements Owner {
  readonly history = new SessionHistory();
  readonly sessionStorage = new Areas();
  readonly initScripts: string[] = [];
  readonly profile: Profile;
  readonly device: Device;
  readonly embedder: Embedder;
  readonly network: Network;
  /** The tab that opened this one. */
  opener: Navigation | undefined;
  private loaded: LoadedDocument | undefined;
  private pending: Promise<unknown> | undefined;
  /** Identifies the latest load; an earlier one that is still under way gives up. */
  private latest = 0;

  constructor(profile: Profile, network: Network, embedder: Embedder) {
    const { viewport, ...options } = profile.options;
    this.profile = profile;
    this.network = network;
    this.embedder = embedder;
    this.device = { ...options, ...(viewport ?? { width: 1280, height: 720 }) };
  }

  /** Most tests navigate first, so the blank document is made only on demand. */
  get document(): LoadedDocument {
    return (this.loaded ??= new LoadedDocument(this, BLANK, ""));
  }

  get documentIfAny(): LoadedDocument | undefined {
    return this.loaded;
  }

  get url(): string {
    return this.history.current.url;
  }

  async finished(): Promise<void> {
    while (this.pending) await this.pending;
  }

  // What the page itself starts. Its failures are not the test's.
  readonly assign = (url: string, replace: boolean): void =>
    this.ignoreFailure(this.open(this.resolve(url), this.url, replace));
  readonly navigate = (url: string, post?: RequestInit): void =>
    this.ignoreFailure(this.open(this.resolve(url), this.url, false, post));
  readonly reload = (): void => this.ignoreFailure(this.traverse(0));
  readonly go = (delta: number): void =>
    this.ignoreFailure(this.track(Promise.resolve().then(() => this.traverse(delta))));

  readonly download = (url: string, name: string): void =>
    this.ignoreFailure(this.fetch(url, this.url).then((received) => this.save(received, name)));

  follow(url: string, { target, post }: Link): object | null {
    if (!/^(|_self|_top|_parent)$/.test(target)) return this.popUp(url || BLANK, post);
    this.navigate(url, post);
    return this.document.window;
  }

  readonly popUp = (url: string, post?: RequestInit): object => {
    const [address, { url: from }] = [this.resolve(url), this];
    const { navigation, announce } = this.embedder.openTab();
    navigation.opener = this;
    const opened = navigation.open(address, from, false, post);
    this.ignoreFailure(opened.finally(announce));
    return navigation.handleFor(this);
  };

  /** Resolves to the last request, or to null when there was none. `initiator` is a page's address. */
  async open(
    url: string,
    initiator = "",
    replace = false,
    post?: RequestInit,
  ): Promise<Exchange | null> {
    const from = this.history.current;
    if (!/^(https?|about|data|blob):/.test(url)) return null;
    const add = (entry: Entry): void => this.history.add(entry, replace || url === from.url);
    if (post || !url.includes("#") || withoutHash(url) !== withoutHash(from.url)) {
      return this.load({ url, initiator, post }, (arrival) =>
        add({ ...arrival, state: null, document: {} }),
      );
    }
    add({ url, state: url === from.url ? from.state : null, document: from.document });
    await this.movedWithinDocument(from.url);
    return null;
  }

  async traverse(delta: number): Promise<Exchange | null> {
    const { history } = this;
    const [from, to] = [history.current, history.at(delta)];
    if (!to) return null;
    if (delta === 0 || to.document !== from.document) {
      const { url, initiator = "", post } = to;
      return this.load(
        { url, initiator, post },
        (arrival) => (history.current = Object.assign(to, arrival)),
      );
    }
    history.current = to;
    await this.movedWithinDocument(from.url);
    return null;
  }

  /** A browser keeps the window, with all that scripts have left in it. Only an unused one is as good as new. */
  async setContent(html: string): Promise<null> {
    await this.load({ url: this.url }, () => {}, html);
    return null;
  }

  async close(): Promise<void> {
    this.latest++;
    await this.loaded?.close();
  }

  /** What another tab's page may do with this one's window. */
  private handleFor(other: Navigation): object {
    const { navigate, embedder } = this;
    const postMessage = (value: unknown, target = "/"): void => {
      const { document } = this;
      const fields = {
        data: clone(value),
        origin: originOf(other.url),
        source: other.handleFor(this),
      };
      if (target === "*" || originOf(target === "/" ? other.url : target) === originOf(this.url))
        document.window.setTimeout(() => document.dispatch(document.window, "message", fields));
    };
    return refusingOthers("window", {
      get closed() {
        return embedder.isClosed();
      },
      get location(): never {
        return refusingOthers("window.location", {
          set href(url: string) {
            navigate(other.resolve(url));
          },
        }) as never;
      },
      set location(url: string) {
        navigate(other.resolve(url));
      },
      opener: null,
      postMessage,
      focus() {},
      close: () => embedder.close(),
    });
  }

  private resolve(url: string): string {
    return new URL(url, this.document.window.document.baseURI).href;
  }

  private ignoreFailure(navigation: Promise<unknown>): void {
    navigation.catch((error: unknown) => {
      if (!(error instanceof NetworkFailure)) throw error;
    });
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const pending = Promise.allSettled([work, this.pending]).then(() => {
      if (this.pending === pending) this.pending = undefined;
    });
    this.pending = pending;
    return work;
  }

  private async movedWithinDocument(oldURL: string): Promise<void> {
    const { document, url: newURL } = this;
    document.emulated.setURL(newURL);
    document.dispatch(document.window, "popstate", { state: this.history.current.state });
    if (new URL(oldURL).hash === new URL(newURL).hash) return;
    await Promise.resolve();
    document.dispatch(document.window, "hashchange", { oldURL, newURL });
  }

  private async fetch(url: string, from: string, post?: RequestInit): Promise<Received> {
    const outgoing = post
      ? await toOutgoing(new Request(url, post), "document")
      : { url, method: "GET", headers: {}, body: null, resourceType: "document" };
    return this.network.send(outgoing, { from, mode: "navigate", credentials: "include" });
  }

  private save({ url, status, headers, body }: Received, name = ""): void {
    const content = status < 400 ? body.bytes : Promise.reject(new Error("canceled"));
    this.embedder.download(url, headers, name, content);
  }

  /** Follows a `Refresh` header, or the `<meta>` that stands for one. */
  private refresh({ window }: LoadedDocument, headers: HeaderMap): void {
    const meta = Array.from(window.document.querySelectorAll("meta[http-equiv]")).find(
      (each) => each.getAttribute("http-equiv")?.toLowerCase() === "refresh",
    );
    const rule = headers.refresh ?? meta?.getAttribute("content") ?? "";
    const [, seconds, url] = /^\s*(\d+)[\d.]*[\s;,]*(?:url\s*=\s*)?["']?([^"']*)/i.exec(rule) ?? [];
    if (seconds)
      window.setTimeout(
        () => (url ? this.assign(url, true) : this.reload()),
        Number(seconds) * 1000,
      );
  }

  private load(
    visit: Visit,
    commit: (arrival: Visit) => void,
    blankContent?: string,
  ): Promise<Exchange | null> {
    const { url, initiator = "", post } = visit;
    const id = ++this.latest;
    const show = async (arrival: Visit, html: string, received?: Received): Promise<void> => {
      const encoding =
        received && html !== IMAGE && encodingOf(await received.body.bytes, received.headers);
      if (id === this.latest) await this.loaded?.close();
      if (id !== this.latest) return;
      this.network.abandon();
      commit(arrival);
      const address = arrival.url === ERROR_PAGE ? BLANK : arrival.url;
      const document = (this.loaded = new LoadedDocument(
        this,
        address,
        html,
        refererOf(address, initiator, this.network.referrerPolicy),
        received?.headers,
      ));
      defineAll(document.window.document, {
        characterSet: (encoding || "utf-8").replace(/^(utf|iso|koi|euc).*/, (name) =>
          name.toUpperCase(),
        ),
      });
      const meta = document.window.document.querySelector("meta[name=referrer]");
      const policies = meta?.getAttribute("content") ?? received?.headers["referrer-policy"] ?? "";
      this.network.referrerPolicy = policies.replace(/.*,/s, "").trim().toLowerCase();
      const { opener } = this;
      if (opener)
        defineAll(document.window, {
          opener: opener.handleFor(this),
          close: Reflect.get(this.handleFor(this), "close"),
        });
      await document.load([...this.profile.initScripts, ...this.initScripts]);
      if (!document.closed.aborted) this.refresh(document, received?.headers ?? {});
    };
    const work = async (): Promise<Exchange | null> => {
      if (url.startsWith("about:") || blankContent !== undefined)
        return show(visit, blankContent ?? "").then(() => null);
      const received = await this.fetch(url, initiator, post).catch(async (error: Error) => {
        await show({ url: ERROR_PAGE }, "");
        throw new NetworkFailure(`${error.message} at ${url}`);
      });
      if ([204, 205].includes(received.status))
        throw new NetworkFailure(`net::ERR_ABORTED at ${url}`);
      const html = await htmlOf(received);
      if (html === undefined) {
        if (received.status < 400) this.save(received);
        throw new NetworkFailure("Download is starting");
      }
      const isPosted = received.outgoing.method === "POST";
      await show(
        { url: received.url, initiator, post: isPosted ? post : undefined },
        html,
        received,
      );
      return received.exchange;
    };
    return this.track(work());
  }
}
