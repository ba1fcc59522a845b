/** The requests of media elements, `<object>`, `<embed>`, SVG, and the other elements that show an image. */

import { unsupported } from "../base/errors";
import { defineAll } from "../base/patch";
import { defineAccessor } from "../dom/define-members";
import { mediaType } from "../network/messages";
import { termsOf } from "../network/subresources";
import { installMedia } from "../platform/media";
import { watchElements } from "./element-hooks";
import type { Resources } from "./resources";

const PLAYABLE = /^(audio|video)\/(mp4|webm|ogg|mpeg|mp3|wav|x-wav|aac|flac|x-m4a)|^$/i;
const SOURCE_NOT_SUPPORTED = 4;

/** Resolves to the address that a media element plays, or to undefined if none could be loaded. */
async function loadMedia(resources: Resources, media: Element): Promise<string | undefined> {
  const sources = media.hasAttribute("src")
    ? [media]
    : Array.from(media.children).filter(({ localName }) => localName === "source");
  for (const source of sources) {
    if (!PLAYABLE.test(source.getAttribute("type") ?? "")) continue;
    const file = await resources.fetch(source.getAttribute("src") ?? "", "media", termsOf(media));
    if (file && file.bytes.length && !mediaType(file.headers).startsWith("text/")) return file.url;
    if (source === media) defineAll(media, { error: { code: SOURCE_NOT_SUPPORTED, message: "" } });
    await resources.tell(source, false);
  }
  return undefined;
}

async function loadPlugin(resources: Resources, element: Element, address: string): Promise<void> {
  const type = element.getAttribute("type") ?? "";
  // Headless Chromium has no PDF viewer.
  if (type === "application/pdf") return resources.tell(element, false);
  const resourceType = /^image\/(?!svg)/.test(type) ? "image" : "document";
  const file = await resources.fetch(address, resourceType, { destination: "object" });
  const hasLoaded = !!file && file.status < 400;
  if (
    hasLoaded &&
    (!mediaType(file.headers).startsWith("image/") || file.bytes.includes("<script"))
  )
    unsupported(`A document in <${element.localName}>`);
  await resources.tell(element, hasLoaded || element.localName === "embed");
}

export function installEmbedded(resources: Resources): void {
  const { window } = resources.page;
  const drawings = new Map<string, Promise<unknown>>();

  /** Calls `load` after the current script, if `read` returns a new, non-empty value. */
  const watch = (
    tags: string,
    attributes: RegExp,
    read: (element: Element) => string | null | false,
    load: (element: Element, address: string) => Promise<unknown>,
  ): ((element: Element) => void) => {
    const requested = new WeakMap<Element, unknown>();
    const update = async (element: Element): Promise<void> => {
      const address = read(element);
      if (address === requested.get(element)) return;
      requested.set(element, address);
      if (address) await load(element, address);
    };
    const queue = (element: Element): void =>
      void (read(element) && resources.delayLoad(Promise.resolve(element).then(update)));
    watchElements(window.document, tags, {
      connected: queue,
      changed: (element, name) => attributes.test(name) && queue(element),
    });
    return queue;
  };
  const href = (element: Element): string | null =>
    element.getAttribute("href") ?? element.getAttribute("xlink:href");
  const image = async (element: Element, address: string): Promise<void> =>
    resources.tell(element, !!(await resources.images.fetch(address)));

  watch("image", /href$/, href, image);
  watch(
    "input",
    /^(src|type)$/,
    (input) => input.getAttribute("type") === "image" && input.getAttribute("src"),
    image,
  );
  for (const [tags, name] of [
    ["video", "poster"],
    ["body table", "background"],
  ] as const)
    watch(
      tags,
      new RegExp(`^${name}$`),
      (element) => element.getAttribute(name),
      (_, address) => resources.images.fetch(address),
    );
  watch(
    "use",
    /href$/,
    (use) => use.isConnected && (href(use)?.replace(/#.*/, "") ?? null),
    async (use, address) => {
      if (!drawings.has(address))
        drawings.set(address, resources.fetch(address, "other", { destination: "drawing" }));
      await resources.tell(use, !!(await drawings.get(address)));
    },
  );
  watch(
    "track",
    /^(src|default)$/,
    (track) => track.isConnected && track.hasAttribute("default") && track.getAttribute("src"),
    async (track, address) =>
      resources.tell(track, !!(await resources.fetch(address, "texttrack"))),
  );
  watch(
    "object embed",
    /^(src|data)$/,
    (plugin) => plugin.isConnected && (plugin.getAttribute("data") ?? plugin.getAttribute("src")),
    (plugin, address) => loadPlugin(resources, plugin, address),
  );
  defineAccessor(window.HTMLObjectElement.prototype, "contentDocument", () =>
    unsupported("The document of an <object>"),
  );
  const mediaSources = new WeakMap<Element, Promise<string | undefined>>();
  const request = (media: Element, isAfresh: boolean): Promise<string | undefined> => {
    if (isAfresh || !mediaSources.has(media)) {
      const loading = loadMedia(resources, media);
      mediaSources.set(media, loading);
      void loading.then(
        (url) =>
          url && mediaSources.get(media) === loading && loaded(media as HTMLMediaElement, url),
      );
    }
    return mediaSources.get(media)!;
  };
  const loaded = installMedia(resources.page.platform, request);
  const mediaChanged = watch(
    "audio video",
    /^(src|preload|autoplay)$/,
    (media) =>
      (media.getAttribute("preload") !== "none" || media.hasAttribute("autoplay")) &&
      (media.getAttribute("src") ?? media.querySelector("source")?.getAttribute("src") ?? null),
    // A stream may never end, so the page's `load` does not wait.
    async (media) => void request(media, true),
  );
  watchElements(window.document, "source", {
    connected: ({ parentElement: parent }) =>
      parent && /^(audio|video)$/.test(parent.localName) && mediaChanged(parent),
  });
}
