/** What `<link>` and the `Link` header load. Headless Chromium asks for no icon and no manifest. */

import { wrapMethod } from "../base/patch";
import { matchesMedia } from "../css/media";
import { defineAccessor } from "../dom/define-members";
import { NetworkFailure } from "../network/messages";
import { termsOf } from "../network/subresources";
import { watchElements } from "./element-hooks";
import { pickCandidate } from "./image-sources";
import type { Resources } from "./resources";

type Link = Pick<Element, "getAttribute" | "localName">;

const RELEVANT = ["rel", "href", "as", "type", "disabled", "crossorigin", "imagesrcset"];
const SUPPORTED = /^(preload|modulepreload|prefetch|preconnect|dns-prefetch|icon|manifest)$/i;
/** The resource type for each value of `as`. */
const PRELOADS: Record<string, string> = {
  script: "script",
  style: "stylesheet",
  font: "font",
  fetch: "other",
  track: "texttrack",
};
const REFLECTED = ["as", "integrity", "referrerPolicy", "imageSrcset", "imageSizes"];

function relations(link: Link): string[] {
  return (link.getAttribute("rel") ?? "").toLowerCase().split(/\s+/);
}

export class LinkElements {
  private readonly resources: Resources;
  private readonly requested = new WeakMap<Element, string>();

  constructor(resources: Resources) {
    const { document, DOMTokenList, HTMLLinkElement, HTMLScriptElement } = resources.page.window;
    this.resources = resources;
    watchElements(document, "link", {
      connected: (link) => {
        this.requested.delete(link);
        this.update(link);
      },
      changed: (link, name) => RELEVANT.includes(name) && link.isConnected && this.update(link),
    });
    // Unless `relList.supports` reports these tokens, bundlers fetch their modules a second time.
    wrapMethod(DOMTokenList.prototype, "supports", (supports) => {
      return function (this: DOMTokenList, token: string) {
        return supports.call(this, token) || SUPPORTED.test(token);
      };
    });
    const reflect = (prototype: Element, name: string): void =>
      defineAccessor(
        prototype,
        name,
        (self) => self.getAttribute(name) ?? "",
        (self, value) => self.setAttribute(name, value),
      );
    for (const name of REFLECTED) reflect(HTMLLinkElement.prototype, name);
    for (const name of ["integrity", "referrerPolicy"]) reflect(HTMLScriptElement.prototype, name);
    defineAccessor(
      HTMLLinkElement.prototype,
      "disabled",
      (self) => self.hasAttribute("disabled"),
      (self, isSet) => self.toggleAttribute("disabled", !!isSet),
    );
  }

  followHeader(header: string): void {
    for (const [, href, rest = ""] of header.matchAll(/<([^>]*)>([^<]*)/g)) {
      const given = rest.matchAll(/;\s*([\w-]+)(?:=(?:"([^"]*)"|([^\s;,]*)))?/g);
      const attributes = new Map(Array.from(given, ([, name, a, b]) => [name, a ?? b ?? ""]));
      const getAttribute = (name: string): string | null =>
        (name === "href" ? href : attributes.get(name)) ?? null;
      void this.preload({ localName: "link", getAttribute });
    }
  }

  private update(link: Element): void {
    const { resources } = this;
    const key = JSON.stringify(RELEVANT.map((name) => link.getAttribute(name)));
    if (this.requested.get(link) === key) return;
    this.requested.set(link, key);
    const rel = relations(link);
    const href = link.getAttribute("href")?.trim();
    const isCss = /^(text\/css.*)?$/i.test(link.getAttribute("type") ?? "");
    if (href && rel.includes("stylesheet") && isCss && !link.hasAttribute("disabled"))
      return resources.sheets.link(link, href, !rel.includes("alternate"));
    resources.sheets.drop(link);
    const told = this.preload(link)?.then((hasLoaded) => resources.tell(link, hasLoaded));
    // The link's `onload` often turns it into a style sheet.
    if (told && link.getAttribute("as") === "style") void resources.page.track(told);
  }

  /** Resolves to whether the file loaded. Undefined if nothing is requested. */
  private preload(link: Link): Promise<boolean> | undefined {
    const { resources } = this;
    const { page, device } = resources;
    const attribute = (name: string): string | null => link.getAttribute(name);
    const [rel, href, as, terms] = [
      relations(link),
      attribute("href"),
      attribute("as"),
      termsOf(link),
    ];
    if (!matchesMedia(attribute("media") || "all", device)) return undefined;
    if (rel.includes("preload") && as === "image") {
      const image = pickCandidate(href, attribute("imagesrcset"), attribute("imagesizes"), device);
      return image && resources.images.fetch(image.url, terms).then(Boolean);
    }
    const url = href && URL.parse(href, page.baseURL)?.href;
    if (!url) return undefined;
    if (rel.includes("modulepreload"))
      return page.scripts.code.module(url, terms).then(
        () => true,
        (error: unknown) => !(error instanceof NetworkFailure),
      );
    if (rel.includes("prefetch"))
      return resources.fetch(url, "other", { ...terms, destination: "prefetch" }).then(Boolean);
    if (!rel.includes("preload")) return undefined;
    const type = PRELOADS[as ?? ""];
    if (!type) return void page.log("warning", ["<link rel=preload> must have a valid `as` value"]);
    const destination = as === "fetch" ? as : undefined;
    return resources.fetch(url, type, { ...terms, destination, isPreload: true }).then(Boolean);
  }
}
