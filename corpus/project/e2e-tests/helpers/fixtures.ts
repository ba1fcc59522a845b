import os from "node:os";
import { _electron, test as base, type ElectronApplication } from "@playwright/test";
import { PageObject } from "./page-objects/PageObject";

type Hook = (where: { userDataDir: string; fakeLlmPort: number }) => Promise<void>;

export interface ElectronConfig {
  preLaunchHook?: Hook;
  postLaunchHook?: Hook;
  showSetupScreen?: boolean;
}

export const test = base.extend<{
  electronConfig: ElectronConfig;
  electronApp: ElectronApplication;
  po: PageObject;
}>({
  electronConfig: [{}, { option: true }],
  electronApp: [
    async ({ electronConfig }, use, info) => {
      const where = { userDataDir: info.outputPath("data"), fakeLlmPort: 4000 + info.parallelIndex };
      process.env.E2E_TEST_BUILD = "true";
      if (electronConfig.preLaunchHook) await electronConfig.preLaunchHook(where);
      const app = await _electron.launch({ args: [".", where.userDataDir] });
      await use(app);
      await app.close();
      if (electronConfig.postLaunchHook) await electronConfig.postLaunchHook(where);
    },
    { auto: true },
  ],
  po: async ({ electronApp }, use, info) =>
    use(new PageObject(await electronApp.firstWindow(), electronApp, info.outputPath("data"))),
});

const onWindows = os.platform() === "win32";

export const testSkipIfWindows = onWindows ? test.skip : test;

export const testWithConfig = (config: ElectronConfig) =>
  test.extend({ electronConfig: async ({}, use) => use(config) });

export const testWithConfigSkipIfWindows = (config: ElectronConfig) =>
  onWindows ? test.skip : testWithConfig(config);
