/** Loads a document's images and linked style sheets, whose `load` and `error` events apps act on. */

import { defineAll } from "../base/patch";
import { elementsNamed } from "../dom/descendants";
import { linkedCss } from "../dom/style-sheets";
import { decode, mediaType } from "../network/messages";
import type { Scope } from "./scope";

type Fetched = { text: string } | "failed";

const IMPORT = /@import\s*(?:url\(\s*)?(["']?)([^"')\s]+)\1\s*\)?\s*([^;]*);/g;
// Changes come in bursts, and one look at the document serves a whole burst.
const DELAY = 10;

export class Resources {
  private readonly scope: Scope;
  private readonly requested = new WeakMap<Element, string>();
  /** Images that are made to preload a file, and are in no document. */
  private readonly preloaders: Element[] = [];
  private readonly sheets = new Set<Promise<void>>();
  private readonly observer: MutationObserver;
  private hasChanged = true;

  constructor(scope: Scope) {
    const { window } = scope;
    this.scope = scope;
    this.observer = new window.MutationObserver(() => {
      if (!this.hasChanged) setTimeout(() => void this.load(), DELAY).unref();
      this.hasChanged = true;
    });
    this.observer.observe(window.document, {
      subtree: true,
      childList: true,
      attributes: true,
      attributeFilter: ["src", "href", "rel"],
    });
    const Image = new Proxy(window.Image, {
      construct: (target, args) => {
        const image: Element = Reflect.construct(target, args);
        this.preloaders.push(image);
        return image;
      },
    });
    defineAll(window, { Image });
  }

  /** Resolves once the style sheets are in. Images hold nothing up. */
  async load(): Promise<void> {
    const { window, closed } = this.scope;
    if (closed.aborted) return;
    const inDocument =
      this.observer.takeRecords().length || this.hasChanged
        ? ["link", "img"].flatMap((tag) => elementsNamed(window.document, tag))
        : [];
    this.hasChanged = false;
    for (const element of [...inDocument, ...this.preloaders]) {
      const kind =
        element.localName === "img" ? "image" : element.getAttribute("rel")?.toLowerCase();
      const address = element.getAttribute(kind === "image" ? "src" : "href");
      if (!address || this.requested.get(element) === kind + address) continue;
      this.requested.set(element, kind + address);
      if (kind === "image") void this.loadOne(element, address, kind);
      else if (kind === "preload" || kind === "modulepreload") this.tell(element, "load");
      else if (kind === "stylesheet")
        this.sheets.add(this.scope.track(this.loadOne(element, address, kind)));
    }
    await Promise.all(this.sheets);
  }

  private tell(element: Element, type: string): void {
    const { window, closed } = this.scope;
    setImmediate(() => closed.aborted || element.dispatchEvent(new window.Event(type)));
  }

  private async loadOne(element: Element, address: string, resourceType: string): Promise<void> {
    const fetched = await this.fetch(address, this.scope.baseURL, resourceType);
    if (this.requested.get(element) !== resourceType + address) return;
    if (resourceType === "image")
      defineAll(element, { complete: true, naturalWidth: fetched === "failed" ? 0 : 1 });
    else if (fetched !== "failed") linkedCss.set(element, fetched.text);
    this.tell(element, fetched === "failed" ? "error" : "load");
  }

  private async fetch(
    address: string,
    base: string,
    resourceType: string,
    importers: string[] = [],
  ): Promise<Fetched> {
    const { network, url: from } = this.scope;
    try {
      const outgoing = {
        url: new URL(address, base).href,
        method: "GET",
        headers: {},
        body: null,
        resourceType,
      };
      const { status, headers, body, url } = await network.send(outgoing, {
        from,
        mode: "no-cors",
        credentials: "include",
      });
      const bytes = await body.bytes;
      if (status >= 300 || mediaType(headers) === "text/html" || importers.includes(url))
        return "failed";
      const isStrict = resourceType === "stylesheet" && !!this.scope.window.document.doctype;
      if (isStrict && !["", "text/css"].includes(mediaType(headers))) return "failed";
      return {
        text:
          resourceType === "image"
            ? ""
            : await this.withImports(decode(bytes, headers), [url, ...importers]),
      };
    } catch {
      return "failed";
    }
  }

  /** Puts each imported sheet in the place of its `@import`. */
  private async withImports(css: string, chain: string[]): Promise<string> {
    const imported = await Promise.all(
      Array.from(css.matchAll(IMPORT), async ([, , address = "", condition = ""]) => {
        const fetched = await this.fetch(address, chain[0] ?? "", "stylesheet", chain);
        const [, layer, name = "", media] =
          /^(layer(?:\((.*?)\))?)?\s*(.*)$/s.exec(condition) ?? [];
        const text = typeof fetched === "string" ? "" : fetched.text;
        const layered = layer ? `@layer ${name} {${text}}` : text;
        return media ? `@media ${media} {${layered}}` : layered;
      }),
    );
    return css.replace(IMPORT, () => imported.shift() ?? "");
  }
}
