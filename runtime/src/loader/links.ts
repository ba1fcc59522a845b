/** The default action of links and forms. jsdom navigates nowhere. */

import { setImmediate } from "node:timers";
import { unescape } from "node:querystring";

import { unsupported } from "../base/errors";
import { defineAll, type DomWindow } from "../base/patch";
import { recordFailure } from "../base/running";
import { onSubmission } from "../dom/form-submission";

export interface Actions {
  navigate(url: string, post?: RequestInit): void;
  download(url: string, filename: string): void;
  /** Opens another page. Returns what `window.open` gives. */
  popUp(url: string, post?: RequestInit): object;
}

/** Calls `act` when an event has passed its last listener uncancelled, and cancels it for the library. */
function onDefault(start: EventTarget, event: Event, act: () => void): void {
  const path = event.composedPath().length ? event.composedPath() : [start];
  const last = event.bubbles ? path.at(-1) : path[0];
  const listener = (seen: Event): void => {
    if (
      seen !== event ||
      event.defaultPrevented ||
      !(event.cancelBubble || event.currentTarget === last)
    )
      return;
    event.preventDefault();
    // The library would pass an error off as the page's, and the test would go on without its navigation.
    void (async () => act())().catch(recordFailure);
  };
  for (const target of path) target.addEventListener(event.type, listener);
  // Not a microtask: for a user's click, those run between the listeners.
  setImmediate(() => path.forEach((target) => target.removeEventListener(event.type, listener)));
}

function isElsewhere({ ownerDocument }: Element, target: string): boolean {
  if (/^(|_self|_top|_parent)$/.test(target)) return false;
  if (Array.from(ownerDocument.querySelectorAll("iframe")).some(({ name }) => name === target))
    unsupported(`Loading a page into the frame "${target}"`);
  return true;
}

function follow(link: HTMLAnchorElement, event: MouseEvent | undefined, actions: Actions): void {
  const url = new URL(link.getAttribute("href") ?? "", link.ownerDocument.baseURI);
  const opensElsewhere =
    isElsewhere(link, link.target) || event?.ctrlKey || event?.metaKey || event?.shiftKey;
  const isForeign =
    url.protocol.startsWith("http") && url.origin !== link.ownerDocument.location.origin;
  if (link.hasAttribute("download") && !isForeign)
    actions.download(url.href, link.getAttribute("download") ?? "");
  else if (url.protocol === "javascript:")
    link.ownerDocument.defaultView?.setTimeout(unescape(url.href.slice(url.protocol.length)));
  else if (opensElsewhere && /^(https?|blob):/.test(url.href)) actions.popUp(url.href);
  else if (url.protocol.startsWith("http")) actions.navigate(url.href);
}

function submit(
  window: DomWindow,
  form: HTMLFormElement,
  submitter: HTMLElement | null,
  actions: Actions,
): void {
  const attribute = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const method = attribute("method").toLowerCase();
  const url = new URL(attribute("action") || window.location.href, window.document.baseURI);
  const data = new window.FormData(form, submitter);
  const fields = new URLSearchParams();
  data.forEach((value, name) =>
    fields.append(name, (typeof value === "string" ? value : value.name).replace(/\r?\n/g, "\r\n")),
  );
  if (!url.protocol.startsWith("http")) return;
  const go = isElsewhere(form, attribute("target")) ? actions.popUp : actions.navigate;
  if (method !== "post") return void go(Object.assign(url, { search: `?${fields}` }).href);
  const enctype = attribute("enctype").toLowerCase();
  const lines = Array.from(fields, ([name, value]) => `${name}=${value}\r\n`).join("");
  const body = enctype === "multipart/form-data" ? data : enctype === "text/plain" ? lines : fields;
  go(url.href, { method: "POST", body });
}

export function installLinks(window: DomWindow, actions: Actions): void {
  const onClick = (event: Event): void => {
    const target = (event.composedPath()[0] ?? event.target) as Element;
    const link = target.closest?.<HTMLAnchorElement>("a[href]");
    if (link) onDefault(target, event, () => follow(link, event as MouseEvent, actions));
  };
  window.addEventListener("click", onClick, true);
  onSubmission(window.document, (form, submitter) => submit(window, form, submitter, actions));

  // Downloads are started by clicking a link that is in no document, whose events never reach the window.
  const { dispatchEvent, click } = window.HTMLElement.prototype;
  defineAll(window.HTMLAnchorElement.prototype, {
    click(this: HTMLAnchorElement) {
      if (this.isConnected) click.call(this);
      else this.dispatchEvent(new window.MouseEvent("click", { bubbles: true, cancelable: true }));
    },
    dispatchEvent(this: HTMLAnchorElement, event: Event) {
      const isDetachedClick =
        !this.isConnected &&
        event.type === "click" &&
        !event.eventPhase &&
        this.hasAttribute("href");
      const proceeds = dispatchEvent.call(this, event);
      if (isDetachedClick && proceeds && this.ownerDocument === window.document)
        follow(this, undefined, actions);
      return proceeds;
    },
  });
  defineAll(window, {
    open(url: string | URL = "", target = "_blank") {
      if (!/^_(self|top|parent)$/.test(target)) return actions.popUp(String(url) || "about:blank");
      actions.navigate(String(url));
      return window;
    },
  });
}
