/** What the emulator of web apps does as Chromium does, what it approximates, and what it lacks. */

import { currentRun } from "./running";

export type Approximation = string;

/** Notes that the page depends on one. A test that was proven without it goes to the browser. */
export function approximate(name: Approximation): void {
  currentRun()?.approximated?.(name);
}
