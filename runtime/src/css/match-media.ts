/** `window.matchMedia`. */

import { type DomWindow, newEvent } from "../base/patch";
import { type Device, matchesMedia } from "./media";

/** Returns a function that fires `change` on each query list whose result has changed. */
export function installMatchMedia(window: DomWindow, device: Device): () => void {
  const watched = new Map<MediaQueryList, boolean>();
  class QueryList extends window.EventTarget {
    readonly media: string;
    onchange = null;
    constructor(media: string) {
      super();
      this.media = media;
    }
    get matches(): boolean {
      return matchesMedia(this.media, device);
    }
    addListener(listener: EventListener): void {
      this.addEventListener("change", listener);
    }
    removeListener(listener: EventListener): void {
      this.removeEventListener("change", listener);
    }
  }
  window.matchMedia = (query) => {
    const list = new QueryList(String(query)) as MediaQueryList;
    watched.set(list, list.matches);
    return list;
  };
  return () => {
    for (const [list, matched] of Array.from(watched)) {
      const { matches, media } = list;
      watched.set(list, matches);
      if (matches !== matched)
        list.dispatchEvent(Object.assign(newEvent(window, "change"), { matches, media }));
    }
  };
}
