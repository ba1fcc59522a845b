/** Creating, running and unloading a navigation's document, apart from parsing it. */

import { unescape } from "node:querystring";

import { defineAll, type DomWindow, newEvent } from "../base/patch";
import { invalidateStyles } from "../css/computed-style";
import { scrollIntoView } from "../layout/scrolling";
import { refererOf } from "../network/headers";
import type { HeaderMap } from "../network/messages";
import { LoadedDocument } from "./document";
import { restoreForms, watchForms } from "./form-state";
import type { Visit } from "./history";
import { loadLibrary } from "./jsdom-window";
import type { Navigation } from "./navigation";
import { type Content, refreshOf } from "./response-document";
import { BLANK, ERROR_PAGE } from "./link-targets";
import { layoutViewport, type Size, viewportTagIn } from "./viewport";
import { installRelatives } from "./window-proxy";

/** The documents whose `beforeunload` listeners are running. A listener may start another navigation. */
const leaving = new WeakSet<LoadedDocument>();
const FRAME_SIZE = { width: 300, height: 150 };

function initScriptsOf({ profile, initScripts }: Navigation): string[] {
  return [...profile.initScripts, ...initScripts].map(({ text }) => text);
}

function layoutSize(
  { element, profile, viewport, url }: Navigation,
  meta: () => string | undefined,
): Size {
  if (!element) return profile.options.isMobile ? layoutViewport(viewport, meta()) : viewport;
  // Measuring would count as a use of the nominal sizes, which a blank frame does not depend on.
  const { width, height } = url === BLANK ? FRAME_SIZE : element.getBoundingClientRect();
  return { width: width || FRAME_SIZE.width, height: height || FRAME_SIZE.height };
}

/** Follows a change of the tab's size, or of a phone's `<meta name="viewport">`. */
export function fitViewport(navigation: Navigation): void {
  const { documentIfAny: loaded, device } = navigation;
  const metas = (): Element[] =>
    Array.from(loaded?.window.document.querySelectorAll("meta[name=viewport]") ?? []);
  const size = layoutSize(navigation, () => metas().at(-1)?.getAttribute("content") ?? undefined);
  if (size.width === device.width && size.height === device.height) return;
  Object.assign(device, size);
  loaded?.styles.emulate(size);
}

/** The document was created with its creator's URL, to inherit that origin, storage and base URL. */
function showAddress(document: LoadedDocument, url: string, creator: string): void {
  const { implForWrapper } = loadLibrary().internals;
  const { window } = document;
  const parser = implForWrapper(window.document) as { encodingParseAURL(url: string): object };
  defineAll(implForWrapper(window.location), { _url: parser.encodingParseAURL(url) });
  defineAll(window.document, { URL: url, documentURI: url });
  defineAll(document, { url: creator });
}

function applySandbox(document: LoadedDocument, navigation: Navigation): void {
  const { window } = document;
  if (!navigation.allows("modals"))
    defineAll(window, { alert() {}, confirm: () => false, prompt: () => null });
  if (navigation.allows("same-origin")) return;
  const get = (): never => {
    throw new window.DOMException(
      "The document is sandboxed and lacks the 'allow-same-origin' flag.",
      "SecurityError",
    );
  };
  for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get });
  Object.defineProperty(window.document, "cookie", { get, set: get });
  defineAll(window, { origin: "null" });
  defineAll(document, { url: BLANK });
}

/** Focus inside a frame also focuses the frame's element in the parent. */
function shareFocus(window: DomWindow, navigation: Navigation): void {
  const focusElements = (): void => {
    for (let frame = navigation; frame.parent; frame = frame.parent)
      (frame.element as HTMLElement).focus();
  };
  for (const type of ["mousedown", "focusin"]) window.addEventListener(type, focusElements, true);
}

/** Creates the navigation's document. Without content it is the blank document, which has nothing to load. */
export function createDocument(
  navigation: Navigation,
  visit?: Visit,
  content?: Content,
): LoadedDocument {
  const { url, creator, network, device } = navigation;
  const { html = "", headers = {}, encoding = "UTF-8" } = content ?? {};
  const address = url === ERROR_PAGE ? BLANK : url;
  const referrer =
    visit?.referrer ?? refererOf(address, visit?.initiator ?? "", visit?.referrerPolicy ?? "");
  const sandboxed = navigation.allows("scripts")
    ? {}
    : { "content-security-policy": "script-src 'none'" };
  const policies = headers["referrer-policy"] ?? "";
  network.referrerPolicy = policies.replace(/.*,/s, "").trim().toLowerCase();
  Object.assign(
    device,
    layoutSize(navigation, () => viewportTagIn(html)),
  );
  const document = new LoadedDocument(
    navigation,
    creator ?? address,
    html,
    referrer,
    {
      ...headers,
      ...sandboxed,
    } as HeaderMap,
    visit?.cache,
    content?.timing,
  );
  const { window } = (navigation.documentIfAny = document);
  if (creator) showAddress(document, address, creator);
  defineAll(window.document, { characterSet: encoding });
  defineAll(window, {
    stop() {
      navigation.stop();
      document.stop();
    },
  });
  installRelatives(window, navigation);
  navigation.frames.install(window);
  if (navigation.parent) {
    applySandbox(document, navigation);
    shareFocus(window, navigation);
  }
  const formState = watchForms(window);
  window.addEventListener(
    "pagehide",
    () => (navigation.history.current.document.forms = formState()),
  );
  if (content) return document;
  if (url === ERROR_PAGE) window.document.body.style.minHeight = "100vh";
  if (navigation.parent || navigation.isOpenedByPage)
    for (const text of initScriptsOf(navigation)) document.scripts.runOwn(text);
  return document;
}

/** Resolves after `DOMContentLoaded`. An error page has no content, and gets a window only on demand. */
export async function runDocument(
  navigation: Navigation,
  visit: Visit,
  content?: Content,
): Promise<void> {
  if (!content) {
    for (const event of ["domcontentloaded", "load"] as const) navigation.embedder.emit(event);
    return;
  }
  const document = createDocument(navigation, visit, content);
  const { window } = document;
  const { forms } = navigation.history.current.document;
  const shown = (): void => {
    if (visit.cache === "force-cache" && forms) restoreForms(window.document, forms);
    const refresh = refreshOf(window.document, content.headers ?? {});
    if (refresh)
      document.tasks.after(refresh.delay, () =>
        refresh.url ? navigation.assign(refresh.url, refresh.delay <= 1000) : navigation.reload(),
      );
  };
  window.addEventListener("pageshow", shown, { once: true });
  await document.load(initScriptsOf(navigation));
  if (!document.closed.aborted && window.location.hash) showFragment(document, true);
}

/** Called when a script navigates away. If the document stays after all, it counts as loaded. */
export function stopParsing({ document, embedder }: Navigation): void {
  if (document.window.document.readyState !== "loading") return;
  document.stop();
  for (const event of ["domcontentloaded", "load"] as const) embedder.emit(event);
}

/** Runs a `javascript:` URL. A string result replaces the page. */
export function runAddress({ window, scripts, closed }: LoadedDocument, url: string): void {
  setImmediate(() => {
    const result = closed.aborted || scripts.runAddress(unescape(url.slice("javascript:".length)));
    if (typeof result !== "string") return;
    window.document.open();
    window.document.write(result);
    window.document.close();
  });
}

/** Scrolls to the element that the URL's fragment names. */
export function showFragment({ window }: LoadedDocument, takesFocus: boolean): void {
  const { document, location } = window;
  const name = location.hash.slice(1);
  const target = [name, unescape(name)]
    .map(
      (id) =>
        document.getElementById(id) ??
        Array.from(document.getElementsByName(id)).find((each) => each.localName === "a"),
    )
    .find(Boolean);
  invalidateStyles();
  if (!name || !target) return;
  scrollIntoView(target);
  if (!takesFocus) return;
  target.focus();
  if (document.activeElement !== target) (document.activeElement as HTMLElement | null)?.blur();
}

/** Fires `beforeunload`. Returns whether a listener asked for the confirmation dialog. */
export function objectsToLeaving({ documentIfAny: document, isActivated }: Navigation): boolean {
  if (!document || document.closed.aborted || leaving.has(document)) return false;
  const { window } = document;
  const event = newEvent(window, "beforeunload", { cancelable: true });
  defineAll(event, { returnValue: "" });
  // jsdom has no such event, and so ignores what the handler returns.
  const handler = window.onbeforeunload;
  if (handler)
    window.onbeforeunload = () =>
      void (handler.call(window, event) == null || event.preventDefault());
  leaving.add(document);
  window.dispatchEvent(event);
  leaving.delete(document);
  if (handler && window.onbeforeunload) window.onbeforeunload = handler;
  return isActivated && (event.defaultPrevented || !!event.returnValue);
}
