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

  async goToSettingsTab() {
    await this.press("Settings");
  }
}

export class AppManagement extends Panel {
  async importApp(folder: string) {
    await this.page.getByLabel("Folder").fill(folder);
    await this.press("Import");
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
