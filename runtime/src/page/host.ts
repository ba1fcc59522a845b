/** What the runtime asks of the glue that knows the app. Every part is optional. */

import type { Locator } from "./locator";
import type { Page } from "./page";

/** One change to a contenteditable, named as in `InputEvent.inputType`. */
export interface Edit {
  inputType:
    | "insertText"
    | "insertParagraph"
    | "insertLineBreak"
    | "deleteContentBackward"
    | "deleteContentForward";
  text: string;
  /** Everything is selected first, as by `fill` or after Control+A. */
  replacesAll: boolean;
}

export interface Host {
  /** Waits until the app is at rest. Awaited after each action and before each query. */
  settle?(): Promise<void>;
  /** The page's time in milliseconds, for a host that skips idle time. Deadlines follow it. */
  now?(): number;
  /** Lets that much of the page's time pass. Awaited between two attempts. */
  pause?(milliseconds: number): Promise<void>;
  /** Runs JavaScript in the page's global scope. The default is the test's own. */
  evaluate?(source: string): unknown;
  /** The page's address. The default is `location.href`. */
  url?(): string;
  /** Applies an edit through a rich-text editor's own API; false leaves it to the runtime. */
  edit?(editable: HTMLElement, edit: Edit): boolean | Promise<boolean>;
  /** Hears what each query found, and may throw. */
  queried?(locator: Locator, elements: Element[]): void;
  /** Hears that the test reads all that a locator's elements hold, and may throw. */
  readsText?(locator: Locator): void;
  /** Hears of an element that the test has scrolled into view. */
  scrolledTo?(element: Element): void;
  /** Members to add to the page, or to replace: `goto`, `reload`, `route`, `clock`... */
  pageMembers?(page: Page): object;
  /** Members to add to `page.context()`. */
  contextMembers?(page: Page): object;
  /** Events that the glue sends with `page.emit`; listening for an unknown event is an error. */
  events?: readonly string[];
}
