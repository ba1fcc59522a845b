import fs from "node:fs";
import path from "node:path";

import type { Page } from "@playwright/test";

import { waitForIdle } from "../idle";

export class Settings {
  constructor(
    public page: Page,
    private userDataDir: string,
  ) {}

  async toggleAutoApprove(): Promise<void> {
    await this.page.getByRole("switch", { name: "Auto-approve" }).click();
    await waitForIdle(this.page);
  }

  /** The settings file as it is now. */
  recordSettings(): Record<string, unknown> {
    return JSON.parse(fs.readFileSync(path.join(this.userDataDir, "user-settings.json"), "utf8"));
  }
}
