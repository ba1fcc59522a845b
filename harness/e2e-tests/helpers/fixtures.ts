import os from "node:os";

import { test as base, type Page } from "@playwright/test";

import { resetTarget } from "../support/contract";
import { PageObject } from "./page-objects/PageObject";

export interface ElectronConfig {
  /** Runs when the data folder is ready and the page is not yet open. */
  preLaunchHook?(launch: { userDataDir: string }): Promise<void>;
}

export interface ElectronApp {
  window: Page;
  userDataDir: string;
}

export const test = base.extend<{ electronConfig: ElectronConfig; electronApp: ElectronApp; po: PageObject }>(
  {
    electronConfig: [{}, { option: true }],

    // The only fixture that knows how the app is started. The DOM glue replaces it.
    electronApp: async ({ page, baseURL, electronConfig }, use) => {
      const { userDataDir } = await resetTarget(baseURL!);
      await electronConfig.preLaunchHook?.({ userDataDir });
      await page.goto("/");
      await use({ window: page, userDataDir });
    },

    po: async ({ electronApp }, use, testInfo) => {
      await use(new PageObject(electronApp.window, { userDataDir: electronApp.userDataDir, testInfo }));
    },
  },
);

export function testWithConfig(config: ElectronConfig): typeof test {
  return test.extend({ electronConfig: config });
}

export const testSkipIfWindows = os.platform() === "win32" ? test.skip : test;
