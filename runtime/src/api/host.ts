/** What the runtime asks of the glue that knows the app. Every part is optional. */

import type { RichTextEditor } from "../dom/editing";
import type { Driver } from "./driver";
import type { Locator } from "./locator";
import type { Page } from "./page";

export interface Host extends RichTextEditor {
  /** Waits until the app is idle. Awaited after each action and before each query. */
  settle?(): Promise<void>;
  /** The page's time in milliseconds, for a host that skips idle time. Deadlines follow it. */
  now?(): number;
  /** Advances the page's time. Awaited between two attempts. */
  pause?(milliseconds: number): Promise<void>;
  /** Runs JavaScript in the page's global scope. The default is the test's global scope. */
  evaluate?(source: string): unknown;
  /** Waits briefly for the app's requests, which would finish during a browser's slower steps. */
  awaitAnswers?(): Promise<void>;
  /** The page's address. The default is `location.href`. */
  url?(): string;
  /** Called with the result of each query. May throw. */
  queried?(locator: Locator, elements: Element[]): void;
  /** Called when the test reads the whole content of a locator's elements. May throw. */
  readsText?(locator: Locator): void;
  /** Points the DOM globals at this frame's document, synchronously. */
  activate?(): void;
  /** The driver of the frame that an `<iframe>` shows. */
  frameIn?(iframe: Element): Driver | undefined;
  /** Aborts when the current document is unloaded. */
  documentClosed?(): AbortSignal;
  /** The navigation that has yet to commit or fail. If this is defined, timeouts also interrupt `settle`. */
  navigation?(): Promise<unknown> | undefined;
  /** Members to add to the page, or to replace: `goto`, `reload`, `route`, `clock`... */
  pageMembers?(page: Page): object;
  /** Members to add to `page.context()`. */
  contextMembers?(page: Page): object;
  /** Events that the glue sends with `page.emit`; listening for an unknown event is an error. */
  events?: readonly string[];
}
