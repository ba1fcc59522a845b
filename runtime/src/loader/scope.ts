/** A place where the app's code runs: a page's window, or a worker. */

import type { Context as VmContext } from "node:vm";

import type { Client } from "../network/client";

export interface Scope extends Client {
  readonly vm: VmContext;
  /** Aborts when the frame's parent, or the pop-up's opener, closes. */
  readonly creatorClosed?: AbortSignal;
  /** Reports an error that the app's code did not catch. */
  report(error: unknown, isRejection?: boolean, promise?: unknown): void;
  /** Makes the test wait for code that is loading, which would have arrived during a browser's slower steps. */
  track<T>(loading: Promise<T>): Promise<T>;
}
