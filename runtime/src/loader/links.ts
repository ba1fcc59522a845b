/** The default action of links and forms, and `window.open`. jsdom does not implement navigation. */

import { defineAll, type DomWindow, wrapMethod } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { editingHost, isTag } from "../base/tree";
import { isSummary } from "../dom/focus";
import { formOf } from "../dom/form-controls";
import { onSubmission } from "../dom/form-submission";
import { jsdom } from "../dom/jsdom";
import { loadLibrary } from "./jsdom-window";

/** The options of a navigation that a page starts. */
export interface Link {
  /** A window's name or keyword. Empty for the page's own window. */
  target: string;
  rel: string[];
  referrerPolicy?: string;
  isForm?: boolean;
  post?: RequestInit;
}

export interface Actions {
  /** Returns what `window.open` gives. */
  follow(url: string, link: Link): object | null;
  download(url: string, filename: string): void;
  maySubmit(action: string): boolean;
}

/** All windows share jsdom's classes, so a link has to look up its page. */
const pages = new WeakMap<Document, Actions>();

function linkOf(element: Element, own: string | null): Link {
  const target =
    own ?? element.ownerDocument.querySelector("base[target]")?.getAttribute("target") ?? "";
  const rel = (element.getAttribute("rel") ?? "").toLowerCase().split(/\s+/);
  if (target.toLowerCase() === "_blank" && !rel.includes("opener")) rel.push("noopener");
  return { target, rel, referrerPolicy: element.getAttribute("referrerpolicy")?.toLowerCase() };
}

const isLink = (element: Element): boolean =>
  (element.localName === "a" || element.localName === "area") && element.hasAttribute("href");

/** Whether a control stops a click from activating the enclosing link. A plain button does not. */
function takesClick(element: Element): boolean {
  if (isTag(element, "label")) return !!element.control;
  if (!isTag(element, "input") && !isTag(element, "button")) return isSummary(element);
  const { type } = element;
  return /^(submit|image|reset)$/.test(type)
    ? !!formOf(element)
    : /^(checkbox|radio|file)$/.test(type);
}

function clickedLink(start: Node, { bubbles, composed }: Event): Element | undefined {
  for (let node: Node | null = start; node; ) {
    const element = node as Element;
    if (element.localName && isLink(element)) return editingHost(element) ? undefined : element;
    if (!bubbles || (element.localName && takesClick(element))) return undefined;
    node = element.assignedSlot ?? node.parentNode ?? (composed ? (node as ShadowRoot).host : null);
  }
  return undefined;
}

async function follow(element: Element, event: MouseEvent): Promise<void> {
  const { ownerDocument: document } = element;
  const [href, actions] = [element.getAttribute("href"), pages.get(document)];
  if (!actions || href === null || event.button > 1) return;
  const url = new URL(
    URL.canParse(href, document.baseURI) ? href : "about:blank#blocked",
    document.baseURI,
  );
  const link = linkOf(element, element.getAttribute("target") || null);
  const isForeign = url.protocol.startsWith("http") && url.origin !== document.location.origin;
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1)
    Object.assign(link, { target: "_blank", rel: [...link.rel, "noopener", "background"] });
  if (url.protocol !== "javascript:" && element.hasAttribute("download") && !isForeign)
    actions.download(url.href, element.getAttribute("download") ?? "");
  else actions.follow(url.href, link);
}

/** Hooks into jsdom's dispatch, so it runs after every listener, and also for a disconnected link. */
function followClicks({ document }: DomWindow): void {
  const { implForWrapper, wrapperForImpl } = loadLibrary().internals;
  for (const tag of ["a", "area"]) jsdom.disableActivation(document.createElement(tag));
  let shared = implForWrapper(document);
  while (!Object.hasOwn(shared, "_dispatch")) shared = Object.getPrototypeOf(shared);
  wrapMethod(shared, "_dispatch", (original) => {
    return function (this: Node, event: MouseEvent, ...rest: unknown[]) {
      const isClick = /^(aux)?click$/.test(event.type) && "button" in event && this.nodeType;
      const link = isClick && clickedLink(wrapperForImpl(this), event);
      const result = original.call(this, event, ...rest);
      if (link && !event.defaultPrevented)
        follow(link, wrapperForImpl(event) as object as MouseEvent).catch(recordFailure);
      return result;
    };
  });
}

function submit(
  window: DomWindow,
  form: HTMLFormElement,
  submitter: HTMLElement | null,
  actions: Actions,
): void {
  const attribute = (name: string): string =>
    submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  const url = new URL(attribute("action") || window.location.href, window.document.baseURI);
  const data = new window.FormData(form, submitter);
  const fields = new URLSearchParams();
  const crlf = (text: string): string => text.replace(/\r?\n/g, "\r\n");
  data.forEach((value, name) =>
    fields.append(crlf(name), crlf(typeof value === "string" ? value : value.name)),
  );
  const link = { ...linkOf(form, attribute("target") || null), isForm: true };
  if (attribute("method").toLowerCase() !== "post")
    return void actions.follow(Object.assign(url, url.host && { search: `?${fields}` }).href, link);
  const enctype = attribute("enctype").toLowerCase();
  const lines = Array.from(fields, ([name, value]) => `${name}=${value}\r\n`).join("");
  const body = enctype === "multipart/form-data" ? data : enctype === "text/plain" ? lines : fields;
  const types: Record<string, string> =
    body === fields ? { "content-type": "application/x-www-form-urlencoded" } : {};
  actions.follow(url.href, { ...link, post: { method: "POST", body, headers: types } });
}

export function installLinks(window: DomWindow, actions: Actions): void {
  const { document } = window;
  pages.set(document, actions);
  followClicks(window);
  onSubmission(
    document,
    (form, submitter) => submit(window, form, submitter, actions),
    actions.maySubmit,
  );
  defineAll(window, {
    open(url: string | URL = "", target = "", features = "") {
      if (url && !URL.canParse(String(url), document.baseURI))
        throw new window.DOMException(
          `Unable to open a window with invalid URL '${url}'.`,
          "SyntaxError",
        );
      const rel = String(features)
        .toLowerCase()
        .match(/no(opener|referrer)(?!\s*=\s*(0|no|false))/g);
      const address = url ? new URL(url, document.baseURI).href : "";
      return actions.follow(address, { target: String(target || "_blank"), rel: rel ?? [] });
    },
  });
}
