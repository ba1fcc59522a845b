/** The app's server replies before its build has ended, so that vitest's workers start meanwhile. */

import { BUILT_PATH, type RunningApp } from "../settings";

export function notBuilt(reason: string): Error {
  return new Error(`The app could not be built for the migrated tests: ${reason}`);
}

export async function untilBuilt({ server }: RunningApp): Promise<void> {
  const response = server && (await fetch(server + BUILT_PATH));
  if (response && !response.ok) throw notBuilt(await response.text());
}
