/** What a frame's documents ask of the code that shows them to a test. */

import type { DomWindow } from "../base/patch";
import type { Exchange, HeaderMap } from "../network/messages";
import type { Navigation } from "./navigation";
import type { Scope } from "./scope";

export interface Embedder {
  /** Gets each new window, before any script runs in it. */
  prepare(window: DomWindow): void;
  /** Returns whether the test was listening. */
  emit(event: "domcontentloaded" | "load" | "pageerror", error?: Error): boolean;
  log(type: string, values: unknown[]): void;
  /** The address has changed. A new document comes with its request, or with null if it took none. */
  navigated(exchange?: Exchange | null): void;
  /** A navigation has ended without its document. */
  failed(error: Error): void;
  /** Shows the `beforeunload` dialog. */
  mayLeave(): Promise<boolean>;
  download(url: string, headers: HeaderMap, name: string, content: Promise<Buffer>): void;
  /** Opens another tab, which the test hears of at `announce`. */
  openTab(isPopUp: boolean): { navigation: Navigation; announce(): void };
  /** Hears of each new worker, before its script runs. */
  worker(scope: Scope): void;
  openFrame(element: Element): Navigation;
  /** Closes the tab, or detaches the frame. */
  close(): void;
}
