/** A place where the app's code runs: a page's window, or a worker. */

import type { Context as VmContext } from "node:vm";

import type { Client } from "../network/client";

export interface Scope extends Client {
  readonly vm: VmContext;
  /** Of the page that holds this frame, or that has opened this pop-up. */
  readonly creatorClosed?: AbortSignal;
  /** Takes an error that the app's code did not catch. */
  report(error: unknown, isRejection?: boolean, promise?: unknown): void;
  /** Makes the test wait for code that is on its way, as it would have for a slower browser. */
  track<T>(loading: Promise<T>): Promise<T>;
}
