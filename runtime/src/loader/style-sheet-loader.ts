/** Loads linked and imported style sheets, and passes their text to the cascade. */

import { withUrlOptions } from "../css/image-set";
import { matchesMedia } from "../css/media";
import { opaqueSheets } from "../dom/cssom";
import { linkedCss } from "../dom/style-sheets";
import { decode, mediaType } from "../network/messages";
import { type Terms, termsOf } from "../network/subresources";
import { watchElements } from "./element-hooks";
import type { Resources } from "./resources";

interface Sheet {
  text: string;
  /** False if this sheet, or a sheet that it imports, failed to load. */
  isWhole: boolean;
  isOpaque?: boolean;
}

/** What may stand before a sheet's first rule. */
const PRELUDE =
  /\s+|\/\*.*?\*\/|@(?:charset|layer)[^;{]*;|@import\s*(url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^)\s;]+))\s*\)?([^;]*);?/gisy;
const CONDITIONS = /^\s*(layer(?:\((.*?)\))?)?\s*(?:supports(\((?:[^()]|\([^()]*\))*\)))?\s*(.*)$/s;
const URL_TOKEN = /\burl\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)/gi;

function withAbsoluteUrls(css: string, base: string): string {
  return withUrlOptions(css).replace(URL_TOKEN, (token, double, single, bare) => {
    const address: string = double ?? single ?? bare;
    const url = !/^(#|$|\w+:)/.test(address) && URL.parse(address, base);
    return url ? `url("${url.href}")` : token;
  });
}

function underConditions(css: string, conditions: string): string {
  const [, layer, name = "", supports, media] = CONDITIONS.exec(conditions) ?? [];
  const rules = [
    layer && `@layer ${name}`,
    supports && `@supports ${supports}`,
    media && `@media ${media}`,
  ];
  return rules.reduce<string>((inner, rule) => (rule ? `${rule} {${inner}}` : inner), css);
}

export class Sheets {
  private readonly resources: Resources;
  private readonly blocking = new Set<Promise<unknown>>();
  private readonly changed = new Set<Element>();
  /** Each element's latest load. */
  private readonly latest = new WeakMap<Element, object>();

  constructor(resources: Resources) {
    this.resources = resources;
    const queue = (style: Element): void => {
      this.drop(style);
      if (!this.changed.size) queueMicrotask(() => this.flush());
      this.changed.add(style);
    };
    watchElements(resources.page.window.document, "style", {
      connected: queue,
      changed: (style, name) => name === "#text" && queue(style),
    });
  }

  /** Resolves when the script-blocking style sheets have loaded. Undefined if none is pending. */
  get loading(): Promise<unknown> | undefined {
    this.flush();
    return this.blocking.size ? Promise.all(this.blocking) : undefined;
  }

  link(link: Element, address: string, isApplied: boolean): void {
    const sheet = this.fetch(address, termsOf(link), []);
    this.apply(link, isApplied ? sheet : sheet.then((loaded) => ({ ...loaded, text: "" })));
  }

  drop(element: Element): void {
    this.latest.delete(element);
    linkedCss.delete(element);
  }

  private flush(): void {
    const { resources } = this;
    const { guard, baseURL, closed } = resources.page;
    if (closed.aborted) return;
    for (const style of this.changed) {
      this.changed.delete(style);
      if (!style.isConnected || !/^(text\/css)?$/i.test(style.getAttribute("type") ?? "")) continue;
      const css = style.textContent ?? "";
      const terms = termsOf(style);
      if (!guard.allowsInline("style-src-elem", css, style, terms)) {
        linkedCss.set(style, "");
        void resources.tell(style, false);
      } else if (css.includes("@import")) this.apply(style, this.withImports(css, [baseURL]));
      else void resources.tell(style, true);
    }
  }

  private apply(element: Element, loading: Promise<Sheet>): void {
    const { resources, blocking } = this;
    const { document } = resources.page.window;
    this.latest.set(element, loading);
    const applied = loading.then(({ text, isWhole, isOpaque }) => {
      if (this.latest.get(element) !== loading) return undefined;
      opaqueSheets[isOpaque ? "add" : "delete"](element);
      linkedCss.set(element, text);
      return resources.tell(element, isWhole);
    });
    const held = resources.delayLoad(resources.page.track(applied));
    const isFromParser = document.readyState === "loading" && !document.currentScript;
    if (!isFromParser || !matchesMedia(element.getAttribute("media") || "all", resources.device))
      return;
    blocking.add(held);
    void held.then(() => blocking.delete(held));
  }

  /** `chain` has the addresses of the sheets that lead to this one, the nearest first. */
  private async fetch(address: string, terms: Terms, chain: string[]): Promise<Sheet> {
    const { network, window } = this.resources.page;
    const file = await this.resources.fetch(address, "stylesheet", terms);
    if (!file) return { text: "", isWhole: false };
    const { url, headers, bytes, isOpaque } = file;
    const type = mediaType(headers);
    if (type !== "text/css" && headers["x-content-type-options"] === "nosniff") {
      network.logError(
        `Refused to apply style from '${url}' because its MIME type ('${type}') is not a supported stylesheet MIME type, and strict MIME checking is enabled.`,
      );
      return { text: "", isWhole: false };
    }
    const isCss = !type || type === "text/css" || (!window.document?.doctype && !isOpaque);
    const css = isCss ? withAbsoluteUrls(decode(bytes, headers), url) : "";
    return { ...(await this.withImports(css, [url, ...chain])), isOpaque };
  }

  /** Puts each imported sheet in the place of its `@import`. */
  private async withImports(css: string, chain: string[]): Promise<Sheet> {
    const prelude = Array.from(css.matchAll(PRELUDE));
    const parts = await Promise.all(
      prelude.map(async ([text, , double, single, bare, conditions]): Promise<Sheet> => {
        if (conditions === undefined) return { text, isWhole: true };
        const url = URL.parse(double ?? single ?? bare ?? "", chain[0])?.href;
        if (!url || chain.includes(url)) return { text: "", isWhole: true };
        const sheet = await this.fetch(url, { referrer: chain[0] }, chain);
        return { ...sheet, text: underConditions(sheet.text, conditions) };
      }),
    );
    const rules = css.slice(prelude.reduce((length, [text]) => length + text.length, 0));
    return {
      text: parts.map(({ text }) => text).join("") + rules,
      isWhole: parts.every(({ isWhole }) => isWhole),
    };
  }
}
