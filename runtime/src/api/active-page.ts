/** The most recently used page, which receives the window's dialogs and file choosers. */

import type { Driver } from "./driver";

let active: Driver | undefined;

export function setActiveDriver(driver: Driver): void {
  active = driver;
}

export function activeDriver(): Driver | undefined {
  return active;
}
