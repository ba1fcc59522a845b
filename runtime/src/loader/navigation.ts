/** The current document of a tab or frame, and its navigations: links, `location`, history and `page.goto`. */

import { unsupported } from "../base/errors";
import { newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { nextTask } from "../base/timing";
import type { Device } from "../css/media";
import { originOf } from "../network/headers";
import { type Exchange, NetworkFailure } from "../network/messages";
import type { Network } from "../network/network";
import type { LoadedDocument, Owner } from "./document";
import type { Embedder } from "./embedder";
import { Frames } from "./frames";
import { type Entry, SessionHistory, type Visit } from "./history";
import type { Link } from "./links";
import type { Content } from "./response-document";
import {
  createDocument,
  runAddress,
  runDocument,
  showFragment,
  stopParsing,
} from "./page-lifecycle";
import { abortedAt, fetchPage, loadPage, save } from "./page-load";
import { isPermitted } from "./permissions-policy";
import type { ContextState } from "./context-state";
import { BLANK, follow, leavesGroup } from "./link-targets";
import type { Size } from "./viewport";
import { Areas } from "./web-storage";

interface How extends Omit<Visit, "url"> {
  replace?: boolean;
  /** The page that starts the navigation. Undefined if the test does. */
  source?: Navigation;
}

const withoutHash = (url: string): string => url.replace(/#.*/, "");

export class Navigation implements Owner {
  readonly history = new SessionHistory({
    grew: () => this.parent && (this.top.history.current.hasFrameHistory = true),
    rewritten: () => this.embedder.navigated(),
  });
  readonly frames = new Frames(this);
  readonly sessionStorage: Areas;
  readonly initScripts: { text: string }[];
  readonly profile: ContextState;
  readonly device: Device;
  readonly embedder: Embedder;
  readonly network: Network;
  readonly parent: Navigation | undefined;
  readonly element: Element | undefined;
  /** The size of the tab, which on a phone differs from the layout viewport. */
  viewport: Size;
  name = "";
  /** An opaque origin is an object, equal only to itself. */
  origin: string | object = {};
  /** For a blank document, the base URL of the page that created it. */
  creator: string | undefined;
  opener: Navigation | undefined;
  /** The browsing context group. Tabs of one group can reach each other's windows. */
  group = {};
  openerPolicy = "";
  permissionsPolicy = "";
  isOpenedByPage = false;
  /** Whether the document has user activation, which the `beforeunload` dialog requires. */
  isActivated = false;
  isClosed = false;
  /** A script has called `close()`, and may run to its end. */
  isClosing = false;
  /** A weak reference after closing: a spec's variables may keep its pages for as long as the worker lives. */
  private current: { deref(): LoadedDocument | undefined } | undefined;
  private pending: Promise<unknown> | undefined;
  /** The navigation that has not committed yet. */
  private ongoing: { control: AbortController; isTests: boolean; isEarly: boolean } | undefined;

  constructor(
    profile: ContextState,
    network: Network,
    embedder: Embedder,
    parent?: Navigation,
    element?: Element,
  ) {
    this.profile = profile;
    this.network = network;
    this.embedder = embedder;
    this.parent = parent;
    this.element = element;
    this.viewport = profile.options.viewport ?? { width: 1280, height: 720 };
    this.device = { ...(parent?.device ?? profile.options), ...this.viewport };
    this.sessionStorage = parent?.sessionStorage ?? new Areas();
    this.initScripts = parent?.initScripts ?? [];
    this.name = element?.getAttribute("name") ?? "";
    if (!parent) return;
    this.inherit(parent);
    network.top = () => this.top.url;
  }

  get documentIfAny(): LoadedDocument | undefined {
    return this.current?.deref();
  }

  set documentIfAny(document: LoadedDocument | undefined) {
    this.current = document && (this.isClosed ? new WeakRef(document) : { deref: () => document });
  }

  /** Most tests navigate first, and most blank frames are never accessed, so their windows are created lazily. */
  get document(): LoadedDocument {
    const document = this.documentIfAny ?? createDocument(this);
    if (this.isClosed) void document.close();
    return document;
  }

  get creatorClosed(): AbortSignal | undefined {
    return (this.parent ? this.top : this.opener)?.documentIfAny?.closed;
  }

  get url(): string {
    return this.history.current.url;
  }

  get top(): Navigation {
    return this.parent?.top ?? this;
  }

  /** Whether a script has navigated away before the document loaded. The document then never fires `load`. */
  get isRedirecting(): boolean {
    return !!this.ongoing?.isEarly;
  }

  /** Whether a navigation to another document is pending. */
  get isLeaving(): boolean {
    return !!this.ongoing;
  }

  /** Resolves when no navigation is waiting for its document. */
  async committed(): Promise<void> {
    while (this.pending) await this.pending;
  }

  /** Resolves when the last document of a chain has loaded. */
  async completed(): Promise<void> {
    let seen;
    do {
      await this.committed();
      seen = this.documentIfAny;
      await seen?.loaded;
    } while (this.pending || seen !== this.documentIfAny);
  }

  readonly framesLoaded = (): Promise<void> => this.frames.loaded();

  /** Gives this blank document the origin and base URL of the page that creates it. */
  inherit(from: Navigation): void {
    this.origin = this.allows("same-origin") ? from.origin : {};
    this.creator = from.documentIfAny?.baseURL;
  }

  /** Whether the `sandbox` attributes of this frame and its ancestors allow a feature. */
  allows(feature: string): boolean {
    const flags = this.element?.getAttribute("sandbox")?.toLowerCase();
    return (flags?.includes(`allow-${feature}`) ?? true) && (this.parent?.allows(feature) ?? true);
  }

  /** Like `allows`, but logs a refusal to the console. */
  demands(feature: string, words: string): boolean {
    if (this.allows(feature)) return true;
    this.network.logError(`Blocked ${words} 'allow-${feature}' permission is not set.`);
    return false;
  }

  mayNavigate(target: Navigation): boolean {
    const words = "navigating the top-level window because the frame is sandboxed and the";
    return target === this || target !== this.top || this.demands("top-navigation", words);
  }

  readonly maySubmit = (action: string): boolean =>
    this.demands(
      "forms",
      `form submission to '${action}' because the form's frame is sandboxed and the`,
    );
  readonly permits = (feature: string): boolean => isPermitted(this, feature);

  resolve(url: string): string {
    return new URL(url, this.document.baseURL).href;
  }

  // Navigations that the page itself starts. Their failures do not fail the test.
  readonly assign = (url: string, replace: boolean): void => {
    const isLoading = this.document.window.document.readyState !== "complete" && !this.isActivated;
    this.start(this.resolve(url), this, { replace: replace || isLoading });
  };
  readonly follow = (url: string, link: Link): object | null => follow(this, url, link);
  readonly reload = (): void => this.ignoreFailure(this.traverse(0, this));
  readonly go = (delta: number): void =>
    this.ignoreFailure(this.track(nextTask().then(() => this.traverse(delta, this))));
  readonly download = (url: string, name: string): void =>
    this.ignoreFailure(
      fetchPage(this, { url, initiator: this.url }).then((received) => save(this, received, name)),
    );

  start(url: string, source: Navigation, how: How): void {
    if (this.isClosed) return;
    if (url.startsWith("javascript:")) runAddress(this.document, url);
    else if (
      /^(https?|about|blob|chrome-error):/.test(url) ||
      (url.startsWith("data:") && this.parent)
    ) {
      const referrerPolicy = how.referrerPolicy || source.network.referrerPolicy;
      this.ignoreFailure(
        this.open(url, { ...how, source, referrerPolicy, initiator: source.document.url }),
      );
    }
  }

  /** Resolves once the document is committed: to its request, or to null if there was none. */
  async open(url: string, { replace, source, ...visit }: How = {}): Promise<Exchange | null> {
    const from = this.history.current;
    const isFirst =
      from.url === BLANK && this.history.length === 1 && (!!this.parent || this.isOpenedByPage);
    const isReplacing = replace || isFirst || (url === from.url && !visit.post);
    if (visit.post || !url.includes("#") || withoutHash(url) !== withoutHash(from.url))
      return this.load({ ...visit, url }, source, (arrival) =>
        this.history.add({ ...arrival, state: null, document: {} }, isReplacing),
      );
    this.history.add(
      { url, state: url === from.url ? from.state : null, document: from.document },
      isReplacing,
    );
    await this.track(this.movedWithinDocument(from.url, true));
    return null;
  }

  async traverse(delta: number, source?: Navigation): Promise<Exchange | null> {
    const { history } = this;
    const [from, to] = [history.current, history.at(delta)];
    if (delta && (this.parent || from.hasFrameHistory || to?.hasFrameHistory))
      unsupported("Going through the history of a frame");
    if (!to) return null;
    if (delta === 0 || to.document !== from.document) {
      const { state: _state, document: _document, ...visit } = to;
      const commit = (arrival: Visit): Entry => (history.current = Object.assign(to, arrival));
      return this.load({ ...visit, cache: delta ? "force-cache" : "no-cache" }, source, commit);
    }
    history.current = to;
    await this.movedWithinDocument(from.url, false);
    return null;
  }

  /** Sends `load` to the frame's element. */
  tellElement(): void {
    const window = this.parent?.documentIfAny?.window;
    if (window && !this.isClosed) this.element?.dispatchEvent(newEvent(window, "load"));
  }

  stop(): void {
    this.ongoing?.control.abort();
  }

  close(): void {
    this.isClosed = true;
    this.stop();
    this.unload();
    this.current = this.documentIfAny && new WeakRef(this.documentIfAny);
  }

  private unload(): void {
    this.frames.clear();
    void this.documentIfAny?.close();
    this.network.abandon();
  }

  private ignoreFailure(navigation: Promise<unknown>): void {
    navigation.catch((error: unknown) => error instanceof NetworkFailure || recordFailure(error));
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const pending = Promise.allSettled([work, this.pending]).then(() => {
      if (this.pending === pending) this.pending = undefined;
    });
    this.pending = pending;
    return work;
  }

  private async movedWithinDocument(oldURL: string, isNew: boolean): Promise<void> {
    const { document, url: newURL } = this;
    document.emulated.setURL(newURL);
    this.embedder.navigated();
    showFragment(document, isNew);
    document.dispatch(document.window, "popstate", { state: this.history.current.state });
    if (new URL(oldURL).hash === new URL(newURL).hash) return;
    await nextTask();
    if (!document.closed.aborted)
      document.dispatch(document.window, "hashchange", { oldURL, newURL });
  }

  private async load(
    visit: Visit,
    source: Navigation | undefined,
    commit: (arrival: Visit) => void,
  ): Promise<Exchange | null> {
    // A navigation by the test, like one from the address bar, takes precedence over a script's.
    if (source && this.ongoing?.isTests) throw abortedAt(visit.url);
    this.stop();
    const isEarly =
      !!source && (this.documentIfAny?.window.document.readyState ?? "complete") !== "complete";
    const ongoing = (this.ongoing = { control: new AbortController(), isTests: !source, isEarly });
    if (isEarly && source === this) stopParsing(this);
    const loading = loadPage(
      this,
      visit,
      source,
      ongoing.control.signal,
      (arrival, content, exchange = null) => {
        // Ignore navigations that the old document starts while it unloads.
        ongoing.isTests = true;
        this.unload();
        this.ongoing = undefined;
        this.enter(arrival.url, source, content);
        commit(arrival);
        this.embedder.navigated(exchange);
        runDocument(this, arrival, content).catch(recordFailure);
      },
    );
    const fail = (error: Error): never => {
      if (this.ongoing === ongoing) {
        this.ongoing = undefined;
        this.embedder.failed(error);
      }
      throw error;
    };
    return this.track(loading.catch(fail));
  }

  /** Adopts the origin and the policies of the next document. */
  private enter(url: string, source: Navigation | undefined, content?: Content): void {
    const maker = source?.origin;
    const origin = originOf(url) === "null" || !this.allows("same-origin") ? {} : originOf(url);
    const policy =
      /^(same-origin|noopener)[\w-]*/.exec(
        content?.headers?.["cross-origin-opener-policy"] ?? "",
      )?.[0] ?? "";
    if (!this.parent && !url.startsWith("about:") && leavesGroup(this, origin, policy))
      this.group = {};
    Object.assign(this, { origin, openerPolicy: policy, creator: undefined, isActivated: false });
    this.permissionsPolicy = content?.headers?.["permissions-policy"] ?? "";
    const creator = url.startsWith("about:") && (this.parent ?? (source !== this && source));
    if (creator) this.inherit(creator);
    // Node's blob URLs contain no origin.
    if (url.startsWith("blob:") && this.allows("same-origin")) this.origin = maker ?? origin;
    this.documentIfAny = undefined;
  }
}
