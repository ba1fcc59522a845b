/** Whether a worker's fixture is being set up. No public API says so, but such a fixture has its own timeout. */

import { playwright } from "./attempt";

interface Running {
  slot?: object;
  location?: { file: string };
}

const PLAYWRIGHTS_OWN = /[\\/](@playwright[\\/]test|playwright)[\\/]lib[\\/]/;

/** False for the versions in which a worker's fixture shares the test's limit. */
let hasOwnLimit = false;

function runningFixture(): Running | undefined {
  const { _running, _fixture } = Reflect.get(playwright.info!(), "_timeoutManager") ?? {};
  return _running?.runnable?.fixture ?? _fixture;
}

/** To be called from a worker's fixture that names no limit. */
export function learnWorkerFixtures(): void {
  hasOwnLimit = !!runningFixture()?.slot;
}

export const isInFixture = (): boolean => !!runningFixture();

export function mayBeInWorkerFixture(): boolean {
  const { slot, location } = runningFixture() ?? {};
  return !!location && !PLAYWRIGHTS_OWN.test(location.file) && (!!slot || !hasOwnLimit);
}
