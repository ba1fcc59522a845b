import type { Page } from "@playwright/test";

import { waitForIdle } from "../idle";

export class Navigation {
  constructor(public page: Page) {}

  async goToAppsTab(): Promise<void> {
    await this.goTo("Apps");
  }

  async goToChatTab(): Promise<void> {
    await this.goTo("Chat");
  }

  async goToSettingsTab(): Promise<void> {
    await this.goTo("Settings");
  }

  private async goTo(name: string): Promise<void> {
    await this.page.getByRole("navigation", { name: "Pages" }).getByRole("button", { name }).click();
    await waitForIdle(this.page);
  }
}
