import type { Page } from "@playwright/test";

import { Timeout } from "../constants";

/** Waits until the page has carried out every action. A reply may still be streaming. */
export async function waitForIdle(page: Page): Promise<void> {
  await page.locator('main[aria-busy="false"]').waitFor({ timeout: Timeout.MEDIUM });
}
