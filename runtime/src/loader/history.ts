/** A tab's session history, which spans the documents loaded in it. */

import { defineAll, type DomWindow } from "../base/patch";
import type { FormState } from "./form-state";
import { adopt, clone } from "../platform/messaging";

/** What is needed to load a document again. */
export interface Visit {
  url: string;
  /** The URL of the page that started the navigation. */
  initiator?: string;
  /** The Referer header, where the test gives one. */
  referrer?: string;
  referrerPolicy?: string;
  isForm?: boolean;
  post?: RequestInit;
  /** A frame's `srcdoc`. */
  html?: string;
  /** "force-cache" on history traversal. */
  cache?: RequestCache;
}

export interface Entry extends Visit {
  state: unknown;
  /** Entries with the same token belong to one document: moving between them loads nothing. */
  document: { forms?: FormState };
  /** Whether a frame has added entries of its own, which a browser would go through first. */
  hasFrameHistory?: boolean;
}

interface Observer {
  /** Called when an entry is added. */
  grew(): void;
  /** Called when a script has changed the URL. */
  rewritten(): void;
}

export class SessionHistory {
  current: Entry = { url: "about:blank", state: null, document: {} };
  readonly observer: Observer;
  private entries = [this.current];

  constructor(observer: Observer) {
    this.observer = observer;
  }

  get length(): number {
    return this.entries.length;
  }

  at(delta: number): Entry | undefined {
    return this.entries[this.entries.indexOf(this.current) + delta];
  }

  add(entry: Entry, replace: boolean): void {
    const index = this.entries.indexOf(this.current);
    this.entries.splice(replace ? index : index + 1, replace ? 1 : Infinity, entry);
    this.current = entry;
    if (!replace) this.observer.grew();
  }
}

interface Moves {
  setURL(url: string): void;
  go(delta: number): void;
}

export function installHistory(window: DomWindow, session: SessionHistory, moves: Moves): void {
  const add =
    (replace: boolean) => (state: unknown, _title: string, target?: string | URL | null) => {
      const url = new URL(target || window.location.href, window.document.baseURI);
      if (url.origin !== window.location.origin) {
        throw new window.DOMException(
          `A history state object with URL '${url}' cannot be created here.`,
          "SecurityError",
        );
      }
      session.add(
        { url: url.href, state: adopt(window, clone(state)), document: session.current.document },
        replace,
      );
      moves.setURL(url.href);
      session.observer.rewritten();
    };
  class History {
    scrollRestoration = "auto";
    get length(): number {
      return session.length;
    }
    get state(): unknown {
      return session.current.state;
    }
  }
  defineAll(History.prototype, {
    pushState: add(false),
    replaceState: add(true),
    go: (delta = 0) => moves.go(delta | 0),
    back: () => moves.go(-1),
    forward: () => moves.go(1),
  });
  defineAll(window, { History, history: new History() });
}
