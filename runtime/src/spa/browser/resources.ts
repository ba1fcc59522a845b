/** Loads a document's images and linked style sheets, whose `load` and `error` events apps act on. */

import { linkedCss } from "../css/index";
import { define, type PageWindow } from "./emulator";

/** "unknown" is for another host's file, which a browser might well have got: the page is told nothing. */
export type Fetched = { text: string } | "failed" | "unknown";

export class Resources {
  private readonly window: PageWindow;
  private readonly fetch: (address: string, resourceType: string) => Promise<Fetched>;
  private readonly requested = new WeakMap<Element, string>();
  /** Images that are made to preload a file, and are in no document. */
  private readonly preloaders: Element[] = [];
  private readonly observer: MutationObserver;
  private hasChanged = true;

  constructor(window: PageWindow, fetch: Resources["fetch"]) {
    this.window = window;
    this.fetch = fetch;
    this.observer = new window.MutationObserver(() => (this.hasChanged = true));
    this.observer.observe(window.document, {
      subtree: true,
      childList: true,
      attributes: true,
      attributeFilter: ["src", "href"],
    });
    const Image = new Proxy(window.Image, {
      construct: (target, args) => {
        const image: Element = Reflect.construct(target, args);
        this.preloaders.push(image);
        return image;
      },
    });
    define(window, { Image });
  }

  /** Resolves once the style sheets are in. Images hold nothing up. */
  async load(): Promise<void> {
    const inDocument = this.hasChanged
      ? ["link", "img"].flatMap((tag) => Array.from(this.window.document.getElementsByTagName(tag)))
      : [];
    this.hasChanged = false;
    const sheets: Promise<void>[] = [];
    for (const element of [...inDocument, ...this.preloaders]) {
      const isImage = element.localName === "img";
      const address = element.getAttribute(isImage ? "src" : "href");
      if (!address || this.requested.get(element) === address) continue;
      this.requested.set(element, address);
      if (isImage) void this.loadOne(element, address, "image");
      else if (element.getAttribute("rel") === "stylesheet")
        sheets.push(this.loadOne(element, address, "stylesheet"));
    }
    await Promise.all(sheets);
  }

  private async loadOne(element: Element, address: string, resourceType: string): Promise<void> {
    const fetched = await this.fetch(address, resourceType);
    if (fetched === "unknown" || this.requested.get(element) !== address) return;
    if (resourceType === "image")
      define(element, { complete: true, naturalWidth: fetched === "failed" ? 0 : 1 });
    else if (fetched !== "failed") linkedCss.set(element, fetched.text);
    this.window.setTimeout(() =>
      element.dispatchEvent(new this.window.Event(fetched === "failed" ? "error" : "load")),
    );
  }
}
