/** The standard's "update the image data", and a document's list of available images. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { defineAll } from "../base/patch";
import { invalidateStyles } from "../css/computed-style";
import { defineAccessor } from "../dom/define-members";
import { type Terms, termsOf } from "../network/subresources";
import { watchElements } from "./element-hooks";
import { candidateOf, type Size, sizeOf } from "./image-sources";
import { implOf } from "./jsdom-window";
import type { Resources } from "./resources";

interface ImageRequest {
  url: string;
  isComplete: boolean;
  /** Resolves to the image's size, if it can be shown. */
  done?: Promise<Size | undefined>;
}

const RELEVANT = /^(src|srcset|sizes|crossorigin|referrerpolicy|loading)$/;

export class Images {
  private readonly resources: Resources;
  private readonly files = new Map<string, Promise<Size | undefined>>();
  private readonly available = new Map<string, Size>();
  private readonly requests = new WeakMap<Element, ImageRequest>();
  /** Each changed image, with whether it must reload even if its URL is the same. */
  private readonly changed = new Map<Element, boolean>();
  private readonly lazy = new Set<Element>();
  private readonly responsive = new Set<Element>();
  private device = "";

  constructor(resources: Resources) {
    const { document, HTMLImageElement, DOMException, Promise } = resources.page.window;
    this.resources = resources;
    watchElements(document, "img", {
      connected: (image) => this.queue(image, false),
      changed: (image, name) => RELEVANT.test(name) && this.queue(image, name === "src"),
    });
    const sourceChanged = ({ parentElement: parent }: Element): void => {
      for (const child of parent?.localName === "picture" ? parent.children : [])
        if (child.localName === "img") this.queue(child, false);
    };
    watchElements(document, "source", { connected: sourceChanged, changed: sourceChanged });
    defineAccessor(HTMLImageElement.prototype, "complete", (image) => this.isComplete(image));
    const decoded = async (image: Element): Promise<void> => {
      this.flush();
      const size = await this.requests.get(image)?.done;
      if (!size) throw new DOMException("The source image cannot be decoded.", "EncodingError");
      if (size.isCut) unsupported("Decoding an image that is cut short");
    };
    defineAll(HTMLImageElement.prototype, {
      decode(this: Element) {
        approximate("decoding");
        return Promise.resolve(this).then(decoded);
      },
    });
  }

  /** A document requests each image once, unless the request fails. */
  fetch(address: string, terms: Terms = {}): Promise<Size | undefined> {
    const key = this.keyOf(address, terms);
    const read = async (): Promise<Size | undefined> => {
      const file = await this.resources.fetch(address, "image", terms);
      const size = file && sizeOf(file);
      if (size) this.available.set(key, size);
      else this.files.delete(key);
      return size;
    };
    if (!this.files.has(key)) this.files.set(key, read());
    return this.files.get(key) as Promise<Size | undefined>;
  }

  /** A browser waits until a lazy image is near the viewport. Here it is enough that it is rendered. */
  render(): void {
    const device = JSON.stringify(this.resources.device);
    if (device !== this.device) for (const image of this.responsive) this.queue(image, false);
    this.device = device;
    this.flush();
    for (const image of this.lazy) {
      if (!image.isConnected) this.lazy.delete(image);
      else if (image.checkVisibility()) {
        approximate("intersections");
        this.update(image, true, true);
      }
    }
  }

  private keyOf(address: string, { crossOrigin }: Terms): string {
    return `${crossOrigin} ${URL.parse(address, this.resources.page.baseURL)}`;
  }

  private isComplete(image: Element): boolean {
    if (!image.getAttribute("src") && !image.hasAttribute("srcset")) return true;
    const isKnown = !this.changed.get(image) && this.requests.get(image)?.isComplete;
    return !!isKnown;
  }

  /** A script may set several attributes in turn, so the file is chosen in a microtask. */
  private queue(image: Element, isForced: boolean): void {
    if (!this.changed.size)
      void this.resources.delayLoad(Promise.resolve().then(() => this.flush()));
    this.changed.set(image, isForced || !!this.changed.get(image));
    const key = isForced && this.keyOf(image.getAttribute("src") ?? "", termsOf(image));
    // An image in the list of available images loads synchronously.
    if (key && this.available.has(key) && !this.isResponsive(image)) this.update(image, true);
  }

  private flush(): void {
    for (const [image, isForced] of this.changed) this.update(image, isForced);
  }

  private isResponsive(image: Element): boolean {
    return image.hasAttribute("srcset") || image.parentElement?.localName === "picture";
  }

  private update(image: Element, isForced: boolean, isNear = false): void {
    const { resources, requests } = this;
    this.changed.delete(image);
    if (this.isResponsive(image)) this.responsive.add(image);
    const { url: address = "", density = 1 } = candidateOf(image, resources.device) ?? {};
    const url = address && (URL.parse(address, resources.page.baseURL)?.href ?? address);
    const before = requests.get(image);
    if (!isForced && before?.done && before.url === url) return;
    const request: ImageRequest = { url, isComplete: false };
    const terms = termsOf(image);
    const known = this.available.get(this.keyOf(url, terms));
    const isLazy = image.getAttribute("loading") === "lazy" && url.startsWith("http") && !known;
    requests.set(image, request);
    if (isLazy && !isNear) return void this.lazy.add(image);
    this.lazy.delete(image);
    const show = (size: Size | undefined): void => {
      request.isComplete = true;
      const [naturalWidth, naturalHeight] = [size?.width, size?.height].map((length = 0) =>
        Math.round(length / density),
      );
      Object.assign(implOf(image), { _currentSrc: url, _image: { naturalWidth, naturalHeight } });
      if (image.isConnected) invalidateStyles();
    };
    const load = async (): Promise<Size | undefined> => {
      const size = known ?? (url ? await this.fetch(url, terms) : undefined);
      if (requests.get(image) !== request) return undefined;
      show(size);
      if (url || image.hasAttribute("src")) await resources.tell(image, !!size);
      return size;
    };
    request.done = load();
    if (!isLazy) void resources.delayLoad(request.done);
  }
}
