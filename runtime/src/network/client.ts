/** The Fetch standard's client: the page or worker that makes a request. */

import type { DomWindow } from "../base/patch";
import type { Guard } from "./messages";
import type { Network } from "./network";

export interface Client {
  readonly window: DomWindow;
  readonly network: Network;
  /** Aborted when the page or worker has gone. */
  readonly closed: AbortSignal;
  readonly guard?: Guard;
  readonly url: string;
  /** What relative addresses are resolved against. */
  readonly baseURL: string;
}
