import path from "node:path";
import { expect, type Page } from "@playwright/test";

export class Panel {
  constructor(readonly page: Page) {}

  async press(name: string) {
    await this.page.getByRole("button", { name }).click();
  }
}

export class Navigation extends Panel {
  async goToAppsTab() {
    await this.press("Apps");
  }

  async goToChatTab() {
    await this.press("Chat");
  }

  async goToLibraryTab() {
    await this.press("Library");
  }

  async clickBackButton() {
    await this.press("Back");
  }

  async goToSettingsTab() {
    await this.press("Settings");
  }
}

export class AppManagement extends Panel {
  async importApp(folder: string) {
    await this.page.getByLabel("Folder").fill(folder);
    await this.press("Import");
  }

  getAppPath({ appName }: { appName: string }) {
    return path.join("apps", appName);
  }

  getAppListItem({ appName }: { appName: string }) {
    return this.page.getByTestId(`app-list-item-${appName}`);
  }

  async showAppList() {
    await this.press("All apps");
  }

  async isCurrentAppNameNone() {
    await this.page.getByText("No app").hover();
  }

  async startDatabaseIntegrationSetup(_provider: string) {
    await this.page.getByTestId("title-bar-app-name-button").click();
  }

  async clickConnectSupabaseButton() {
    await this.page.getByTestId("connect-supabase-button").click();
  }

  async clickAppDetailsMoreOptions() {
    await this.page.getByTestId("app-details-more-options-button").click();
  }

  // More than one click.
  async clickOpenInChatButton() {
    await this.press("Share");
    await this.press("Open in Chat");
  }

  async getCurrentAppName() {
    return this.page.getByTestId("app-name").innerText();
  }

  async getCurrentAppPath() {
    return this.page.getByTestId("app-path").innerText();
  }
}

export class ChatActions extends Panel {
  async sendPrompt(prompt: string, { skipWaitForCompletion = false, timeout = 0 } = {}) {
    await this.page.getByRole("textbox").fill(prompt);
    await this.press("Send");
    if (!skipWaitForCompletion) await this.waitForChatCompletion({ timeout });
  }

  async waitForChatCompletion({ timeout = 0 } = {}) {
    await expect(this.page.getByTestId("idle")).toBeVisible({ timeout });
  }

  async clickRetry() {
    await this.press("Retry");
  }

  async clickUndo() {
    await this.press("Undo");
  }

  async clickNewChat({ index = 0 } = {}) {
    await this.page.getByText("New chat").nth(index).click();
  }

  async selectChatMode(mode: string) {
    await this.page.getByLabel("Mode").selectOption(mode);
  }

  async selectLocalAgentMode() {
    await this.selectChatMode("local-agent");
  }
}
