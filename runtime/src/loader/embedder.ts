/** The interface from a frame's documents to the Playwright API that exposes them to a test. */

import type { DomWindow } from "../base/patch";
import type { Exchange, HeaderMap } from "../network/messages";
import type { Navigation } from "./navigation";
import type { Scope } from "./scope";

export interface Embedder {
  /** Called with each new window, before any script runs in it. */
  prepare(window: DomWindow): void;
  /** Returns whether the event had listeners. */
  emit(event: "domcontentloaded" | "load" | "pageerror", error?: Error): boolean;
  log(type: string, values: unknown[]): void;
  /** The URL has changed. For a new document, `exchange` is its request, or null if it needed none. */
  navigated(exchange?: Exchange | null): void;
  /** A navigation has ended without committing a document. */
  failed(error: Error): void;
  /** Shows the `beforeunload` dialog. */
  mayLeave(): Promise<boolean>;
  download(url: string, headers: HeaderMap, name: string, content: Promise<Buffer>): void;
  /** Opens another tab. `announce` emits its events to the test. */
  openTab(isPopUp: boolean): { navigation: Navigation; announce(): void };
  /** Called for each new worker, before its script runs. */
  worker(scope: Scope): void;
  openFrame(element: Element): Navigation;
  /** Closes the tab, or detaches the frame. */
  close(): void;
}
