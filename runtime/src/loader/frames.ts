/** A document's `<iframe>` and `<frame>` elements, each with a navigation of its own in place of jsdom's. */

import { approximate } from "../base/capabilities";
import { defineAll, type DomWindow } from "../base/patch";
import { originOf } from "../network/headers";
import { mayBeFramed } from "../network/isolation";
import type { Received } from "../network/network";
import { watchElements } from "./element-hooks";
import { loadLibrary } from "./jsdom-window";
import type { Navigation } from "./navigation";
import { BLANK } from "./link-targets";
import { windowOf } from "./window-proxy";

/** All windows share jsdom's classes, so an element has to look up its page. */
const owners = new WeakMap<Document, Frames>();
let isPatched = false;

function replaceLibraryFrames(document: Document): void {
  isPatched = true;
  const { implForWrapper, wrapperForImpl } = loadLibrary().internals;
  const prototype: object = Object.getPrototypeOf(implForWrapper(document.createElement("frame")));
  const tell = <T>(impl: object, act: (frames: Frames, element: Element) => T): T | undefined => {
    const element = wrapperForImpl(impl);
    const frames = owners.get(element.ownerDocument);
    return frames && act(frames, element);
  };
  const { _attach, _detach, _attrModified } = Object.getPrototypeOf(prototype);
  defineAll(prototype, {
    _attach,
    _attrModified,
    _detach(this: object) {
      _detach.call(this);
      tell(this, (frames, element) => frames.remove(element));
    },
  });
  const content = (
    read: (child: Navigation, parent: Navigation) => unknown,
  ): PropertyDescriptor => ({
    get(this: object) {
      const child = tell(this, (frames, element) => frames.of(element));
      return child ? read(child, child.parent!) : null;
    },
  });
  Object.defineProperties(prototype, {
    contentWindow: content(windowOf),
    contentDocument: content((child, parent) =>
      child.origin === parent.origin ? child.document.window.document : null,
    ),
  });
}

/** Why a response refuses to be shown in this frame, if it does. */
export function refusalOf({ url, headers }: Received, frame: Navigation): string | undefined {
  const ancestors: string[] = [];
  for (let above = frame.parent; above; above = above.parent)
    ancestors.push(typeof above.origin === "string" ? above.origin : BLANK);
  if (mayBeFramed(headers, url, ancestors)) return undefined;
  return headers["content-security-policy"]?.includes("frame-ancestors")
    ? `Framing '${originOf(url)}/' violates the Content Security Policy directive "frame-ancestors".`
    : `Refused to display '${originOf(url)}/' in a frame because it set 'X-Frame-Options' to '${headers["x-frame-options"]?.toLowerCase()}'.`;
}

export class Frames {
  private readonly parent: Navigation;
  private readonly children = new Map<Element, Navigation>();
  private window: DomWindow | undefined;

  constructor(parent: Navigation) {
    this.parent = parent;
  }

  get list(): Navigation[] {
    return [...this.children.values()];
  }

  install(window: DomWindow): void {
    if (!isPatched) replaceLibraryFrames(window.document);
    owners.set(window.document, this);
    this.window = window;
    watchElements(window.document, "iframe frame", {
      connected: (element) => {
        this.update();
        this.of(element);
      },
      changed: (element, attribute) => {
        const child = this.children.get(element);
        const isSource =
          attribute === "srcdoc" || (attribute === "src" && !element.hasAttribute("srcdoc"));
        if (child && isSource) this.load(element, child, false);
      },
    });
  }

  /** The element's frame, which it has for as long as it is connected. */
  of(element: Element): Navigation | undefined {
    const known = this.children.get(element);
    if (known || !element.isConnected || element.ownerDocument !== this.window?.document)
      return known;
    const child = this.parent.embedder.openFrame(element);
    this.children.set(element, child);
    this.expose();
    this.load(element, child, true);
    return child;
  }

  remove(element: Element): void {
    const child = this.children.get(element);
    if (!this.children.delete(element)) return;
    child?.embedder.close();
    this.expose();
  }

  /** jsdom does not report when an element leaves a shadow tree. */
  update(): void {
    for (const element of this.children.keys()) if (!element.isConnected) this.remove(element);
  }

  /** Called when the document is closed. */
  clear(): void {
    this.window = undefined;
    for (const element of this.children.keys()) this.remove(element);
  }

  /** Resolves when no frame delays the document's `load` event. */
  async loaded(): Promise<void> {
    this.update();
    for (const [element, child] of this.children)
      if (element.getAttribute("loading") !== "lazy") await child.completed();
  }

  private load(element: Element, child: Navigation, isNew: boolean): void {
    const { parent } = this;
    const [html, src] = [
      element.getAttribute("srcdoc") ?? undefined,
      element.getAttribute("src")?.trim(),
    ];
    const url =
      html !== undefined
        ? "about:srcdoc"
        : src && URL.canParse(src, element.baseURI)
          ? parent.resolve(src)
          : BLANK;
    if (element.getAttribute("loading") === "lazy") approximate("intersections");
    // Chromium lets a page embed itself only once, which ends the recursion of a server's fallback page.
    let repeats = 0;
    for (let above: Navigation | undefined = parent; above; above = above.parent)
      repeats += Number(url.startsWith("http") && above.url.split("#")[0] === url.split("#")[0]);
    if (repeats > 1) return;
    const isBlank = /^(about:blank|javascript:)/.test(url);
    if (!isNew || url !== BLANK)
      child.start(url, parent, {
        html,
        referrerPolicy: element.getAttribute("referrerpolicy") ?? undefined,
      });
    if (!isNew || !isBlank) return;
    child.embedder.navigated();
    child.tellElement();
  }

  /** `window.length`, `window[0]` and `window.frames.name`. */
  private expose(): void {
    const { window, parent, list } = this;
    if (!window) return;
    Reflect.deleteProperty(window, list.length);
    defineAll(window, { _length: list.length });
    list.forEach((child, index) => {
      defineAll(window, { [index]: windowOf(child, parent) });
      const named = child.name && Reflect.get(window, child.name);
      if (child.name && (named === undefined || named === child.element))
        defineAll(window, { [child.name]: windowOf(child, parent) });
    });
  }
}
