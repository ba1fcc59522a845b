/** The files that a document's elements and styles request, and the events that wait for them. */

import { newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { nextTask } from "../base/timing";
import type { Device } from "../css/media";
import type { Styles } from "../dom/style-sheets";
import { NetworkFailure } from "../network/messages";
import { fetchResource, type Resource, type Terms } from "../network/subresources";
import type { Environment } from "../platform/environment";
import { isFont } from "../platform/fonts";
import { installEmbedded } from "./embedded-content";
import { Images } from "./images";
import { LinkElements } from "./link-elements";
import type { Policies } from "./csp-enforcement";
import type { Scope } from "./scope";
import type { Scripts } from "./scripts";
import { Sheets } from "./style-sheet-loader";

interface Page extends Scope {
  readonly guard: Policies;
  readonly platform: Environment;
  readonly scripts: Scripts;
  readonly styles: Styles;
  log(type: string, values: unknown[]): void;
}

export class Resources {
  readonly page: Page;
  readonly device: Device;
  readonly images: Images;
  readonly sheets: Sheets;
  readonly links: LinkElements;
  /** The loads that delay the `load` event. */
  readonly pending = new Set<Promise<unknown>>();
  private readonly styleUrls = new Set<string>();
  private hasAsked = false;

  constructor(page: Page, device: Device) {
    this.page = page;
    this.device = device;
    this.images = new Images(this);
    this.sheets = new Sheets(this);
    this.links = new LinkElements(this);
    installEmbedded(this);
  }

  /** Resolves to undefined for a failure. */
  fetch(address: string, resourceType: string, terms?: Terms): Promise<Resource | undefined> {
    this.hasAsked = true;
    return fetchResource(this.page, address, resourceType, terms).catch((error: unknown) => {
      if (!(error instanceof NetworkFailure)) recordFailure(error);
      return undefined;
    });
  }

  delayLoad(work: Promise<unknown>): Promise<unknown> {
    const held = work.catch(recordFailure).finally(() => this.pending.delete(held));
    this.pending.add(held);
    return held;
  }

  /** Sends `load` or `error`, in a task of its own. */
  async tell(element: Element, hasLoaded: boolean): Promise<void> {
    const { window, closed } = this.page;
    await nextTask();
    if (!closed.aborted) element.dispatchEvent(newEvent(window, hasLoaded ? "load" : "error"));
  }

  /** Requests what a browser requests when it renders: lazy images, backgrounds and fonts. */
  render(): void {
    if (this.page.closed.aborted || !this.page.window.document.body) return;
    this.images.render();
    for (const { url, type, fallbacks } of this.page.styles.urls()) {
      if (this.styleUrls.has(url) || (/^(#|data:|$)/.test(url) && this.page.guard.isEmpty))
        continue;
      this.styleUrls.add(url);
      if (!url.startsWith("#"))
        void this.delayLoad(type === "font" ? this.font(url, fallbacks) : this.images.fetch(url));
    }
  }

  /** Waits briefly for requests: during a browser's slower step, a missing file would have been reported. */
  async catchUp(): Promise<void> {
    if (!this.hasAsked) return;
    this.hasAsked = false;
    await this.page.network.catchUp(({ resourceType }) =>
      /^(image|font|media)$/.test(resourceType),
    );
  }

  private async font(url: string, [next, ...rest]: string[] = []): Promise<void> {
    const file = await this.fetch(url, "font", { crossOrigin: "" });
    if (file && isFont(file.bytes)) return;
    if (file) this.page.log("warning", [`Failed to decode downloaded font: ${file.url}`]);
    if (next) await this.font(next, rest);
  }
}
