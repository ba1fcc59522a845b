/** What the runtime asks of the glue that knows the app. Every part is optional. */

import type { RichTextEditor } from "../dom/editing";
import type { Driver } from "./driver";
import type { Locator } from "./locator";
import type { Page } from "./page";

export interface Host extends RichTextEditor {
  /** Waits until the app is at rest. Awaited after each action and before each query. */
  settle?(): Promise<void>;
  /** The page's time in milliseconds, for a host that skips idle time. Deadlines follow it. */
  now?(): number;
  /** Lets that much of the page's time pass. Awaited between two attempts. */
  pause?(milliseconds: number): Promise<void>;
  /** Runs JavaScript in the page's global scope. The default is the test's own. */
  evaluate?(source: string): unknown;
  /** Gives the app's requests the time that a browser's slower steps would. */
  awaitAnswers?(): Promise<void>;
  /** The page's address. The default is `location.href`. */
  url?(): string;
  /** Hears what each query found, and may throw. */
  queried?(locator: Locator, elements: Element[]): void;
  /** Hears that the test reads all that a locator's elements hold, and may throw. */
  readsText?(locator: Locator): void;
  /** Points the DOM globals at this frame's document, at once. */
  activate?(): void;
  /** The driver of the frame that an `<iframe>` shows. */
  frameIn?(iframe: Element): Driver | undefined;
  /** Aborts when the current document is left. */
  documentClosed?(): AbortSignal;
  /** The page's navigation that has yet to commit or fail. With this, time limits run during `settle`. */
  navigation?(): Promise<unknown> | undefined;
  /** Members to add to the page, or to replace: `goto`, `reload`, `route`, `clock`... */
  pageMembers?(page: Page): object;
  /** Members to add to `page.context()`. */
  contextMembers?(page: Page): object;
  /** Events that the glue sends with `page.emit`; listening for an unknown event is an error. */
  events?: readonly string[];
}
