/** What a tab's documents ask of the code that shows them to a test. */

import type { DomWindow } from "../base/patch";
import type { HeaderMap } from "../network/messages";
import type { Navigation } from "./navigation";

export interface Embedder {
  /** Gets each new window, before any script runs in it. */
  prepare(window: DomWindow): void;
  /** Returns whether the test was listening. */
  emit(event: "domcontentloaded" | "load" | "pageerror", error?: Error): boolean;
  log(type: string, values: unknown[]): void;
  download(url: string, headers: HeaderMap, name: string, content: Promise<Buffer>): void;
  /** Opens another tab, which the test hears of at `announce`. */
  openTab(): { navigation: Navigation; announce(): void };
  isClosed(): boolean;
  close(): void;
}
