/** The page that the window's dialogs and file choosers are reported to: the one used last. */

import type { Driver } from "./driver";

let active: Driver | undefined;

export function setActiveDriver(driver: Driver): void {
  active = driver;
}

export function activeDriver(): Driver | undefined {
  return active;
}
