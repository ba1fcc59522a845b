/** What the documents of one browser context share. */

import type { Device } from "../css/media";
import type { Sender } from "../dom/event-handlers";
import type { Cookies } from "../network/cookies";
import type { Settings } from "../platform/environment";
import type { Clock } from "./clock";
import type { Navigation } from "./navigation";
import type { Areas } from "./web-storage";

export interface ContextState {
  readonly options: Omit<Device, "width" | "height"> &
    Settings & {
      viewport?: Pick<Device, "width" | "height"> | null;
    };
  readonly clock: Clock;
  readonly cookies: Cookies;
  readonly localStorage: Areas;
  readonly isOffline: boolean;
  readonly initScripts: { text: string }[];
  /** One for each open tab and frame. */
  readonly navigations: Navigation[];
  /** The open broadcast channels, each with its origin and name. */
  readonly channels: Map<Sender, string>;
  /** The pages' problems, shown when a test fails. */
  readonly problems: string[];
  /** An origin's IndexedDB globals. */
  indexedDB(origin: string): object;
}
