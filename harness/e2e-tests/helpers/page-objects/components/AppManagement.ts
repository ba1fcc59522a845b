import path from "node:path";

import type { Page } from "@playwright/test";

import { waitForIdle } from "../idle";

const IMPORT_FIXTURES = path.join(import.meta.dirname, "../../../fixtures/import-app");

export class AppManagement {
  constructor(public page: Page) {}

  async importApp(appDir: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Folder" }).fill(path.join(IMPORT_FIXTURES, appDir));
    await this.page.getByRole("button", { name: "Import App" }).click();
    await waitForIdle(this.page);
  }

  async getCurrentAppPath(): Promise<string> {
    const appPath = await this.page.getByTestId("current-app").getAttribute("data-app-path");
    if (!appPath) throw new Error("No app is open");
    return appPath;
  }
}
