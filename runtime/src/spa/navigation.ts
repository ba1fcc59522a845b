/** A tab's current document, and the ways to another: links, `location`, history and `page.goto`. */

import { download } from "./browser/download";
import { LoadedDocument, type Owner } from "./browser/document";
import { type Entry, SessionHistory } from "./browser/history";
import { Areas } from "./browser/storage";
import type { Context } from "./context";
import type { Device } from "./css/index";
import { readLocal, toOutgoing } from "./network/intercept";
import { NetworkFailure } from "./network/messages";
import type { Network, Received } from "./network/network";

const BLANK = "about:blank";
const ERROR_PAGE = "chrome-error://chromewebdata/";
const MAX_REDIRECTS = 20;

function withoutHash(url: string): string {
  return url.replace(/#.*/, "");
}

export class Navigation implements Owner {
  readonly history = new SessionHistory();
  readonly sessionStorage = new Areas();
  readonly initScripts: string[] = [];
  readonly context: Context;
  readonly device: Device;
  readonly emit: Owner["emit"];
  private readonly network: Network;
  private loaded: LoadedDocument | undefined;
  private pending: Promise<unknown> | undefined;
  /** Identifies the latest load; an earlier one that is still under way gives up. */
  private latest = 0;

  constructor(context: Context, network: Network, emit: Owner["emit"]) {
    const { viewport, ...options } = context.options;
    this.context = context;
    this.network = network;
    this.emit = emit;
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
    this.ignoreFailure(this.open(this.resolve(url), replace));
  readonly navigate = (url: string, post?: RequestInit): void =>
    this.ignoreFailure(this.open(this.resolve(url), false, post));
  readonly reload = (): void => this.ignoreFailure(this.traverse(0));
  readonly go = (delta: number): void =>
    this.ignoreFailure(this.track(Promise.resolve().then(() => this.traverse(delta))));
  readonly send: Owner["send"] = (outgoing, signal) => this.network.send(outgoing, signal);

  readonly download = (url: string, name: string): void => {
    const content = url.startsWith("http")
      ? this.fetch(url).then(({ body }) => body)
      : readLocal(url).then(async (response) => Buffer.from(await response.arrayBuffer()));
    this.emit("download", download(url, name, content, this.context.outputPath));
  };

  /** Resolves to Playwright's response, or to null when no document was loaded. */
  async open(url: string, replace = false, post?: RequestInit): Promise<object | null> {
    const from = this.history.current;
    if (!/^(https?|about|data):/.test(url)) return null;
    const add = (entry: Entry): void => this.history.add(entry, replace || url === from.url);
    if (post || !url.includes("#") || withoutHash(url) !== withoutHash(from.url)) {
      return this.load(url, (address) => add({ url: address, state: null, document: {} }), post);
    }
    add({ url, state: url === from.url ? from.state : null, document: from.document });
    await this.movedWithinDocument(from.url);
    return null;
  }

  async traverse(delta: number): Promise<object | null> {
    const { history } = this;
    const [from, to] = [history.current, history.at(delta)];
    if (!to) return null;
    if (delta === 0 || to.document !== from.document) {
      return this.load(to.url, (url) => (history.current = Object.assign(to, { url })));
    }
    history.current = to;
    await this.movedWithinDocument(from.url);
    return null;
  }

  async close(): Promise<void> {
    this.latest++;
    await this.loaded?.close();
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

  private async fetch(url: string, post?: RequestInit, redirects = 0): Promise<Received> {
    const outgoing = await toOutgoing(
      new Request(url, { ...post, headers: { accept: "text/html" } }),
      "document",
    );
    const received = await this.network.send(outgoing);
    const { status, headers } = received;
    if (status < 300 || status >= 400 || !headers.location) return { ...received, url };
    if (redirects === MAX_REDIRECTS) throw new NetworkFailure("net::ERR_TOO_MANY_REDIRECTS");
    const next = new URL(headers.location, url);
    next.hash ||= new URL(url).hash;
    return this.fetch(next.href, status >= 307 ? post : undefined, redirects + 1);
  }

  private load(
    url: string,
    commit: (url: string) => void,
    post?: RequestInit,
  ): Promise<object | null> {
    const id = ++this.latest;
    const show = async (address: string, html: string): Promise<void> => {
      if (id === this.latest) await this.loaded?.close();
      if (id !== this.latest) return;
      this.network.abandon();
      commit(address);
      this.loaded = new LoadedDocument(this, address === ERROR_PAGE ? BLANK : address, html);
      await this.loaded.load([...this.context.initScripts, ...this.initScripts]);
    };
    const work = async (): Promise<object | null> => {
      if (!url.startsWith("http")) {
        await show(url, url.startsWith("data:") ? await (await readLocal(url)).text() : "");
        return null;
      }
      const received = await this.fetch(url, post).catch(async (error: Error) => {
        await show(ERROR_PAGE, "");
        throw new NetworkFailure(`${error.message} at ${url}`);
      });
      await show(received.url, String(received.body));
      return received.response;
    };
    return this.track(work());
  }
}
