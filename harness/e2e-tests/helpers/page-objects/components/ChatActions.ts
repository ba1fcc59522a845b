import type { Locator, Page } from "@playwright/test";

import { Timeout } from "../../constants";
import { waitForIdle } from "../idle";

export class ChatActions {
  constructor(public page: Page) {}

  getChatInput(): Locator {
    return this.page.getByRole("textbox", { name: "Prompt" });
  }

  getSendButton(): Locator {
    return this.page.getByRole("button", { name: "Send message" });
  }

  async sendPrompt(
    prompt: string,
    { skipWaitForCompletion = false }: { skipWaitForCompletion?: boolean } = {},
  ): Promise<void> {
    await this.getChatInput().fill(prompt);
    await this.getSendButton().click();
    if (skipWaitForCompletion) await waitForIdle(this.page);
    else await this.waitForChatCompletion();
  }

  async waitForChatCompletion({ timeout = Timeout.MEDIUM }: { timeout?: number } = {}): Promise<void> {
    await this.page
      .locator('main[aria-busy="false"] [data-testid="messages-list"][aria-busy="false"]')
      .waitFor({ timeout });
  }

  async selectChatMode(mode: "build" | "ask" | "local-agent"): Promise<void> {
    await this.page.getByRole("combobox", { name: "Chat mode" }).selectOption(mode);
    await waitForIdle(this.page);
  }

  async clickNewChat(): Promise<void> {
    await this.page.getByRole("button", { name: "New chat" }).click();
    await waitForIdle(this.page);
  }

  async clickRetry(): Promise<void> {
    await this.page.getByRole("button", { name: "Retry" }).click();
    await this.waitForChatCompletion();
  }

  async clickUndo(): Promise<void> {
    await this.page.getByRole("button", { name: "Undo" }).click();
    await waitForIdle(this.page);
  }
}
