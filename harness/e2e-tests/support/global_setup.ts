import { findChromium } from "./chromium";
import { preflight } from "./contract";
import { startManagedTarget } from "./managed_target";

/** Starts a target unless CHAT_E2E_BASE_URL names one, and checks it. Gives the teardown. */
export default async function globalSetup(): Promise<() => Promise<void>> {
  if (!findChromium())
    throw new Error("No Chromium found. Put it on PATH, or set CHROMIUM_PATH to its executable.");
  const managed = process.env.CHAT_E2E_BASE_URL ? undefined : await startManagedTarget();
  if (managed) process.env.CHAT_E2E_BASE_URL = managed.url;
  await preflight(process.env.CHAT_E2E_BASE_URL!);
  return async () => managed?.stop();
}
