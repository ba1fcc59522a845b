import fs from "node:fs";
import { expect } from "@playwright/test";
import { Panel } from "./chat";

export class ModelPicker extends Panel {
  async selectModel({ provider, model }: { provider: string; model: string }) {
    await this.press(provider);
    await this.press(model);
  }

  async selectTestModel() {
    await this.press("test-model");
  }

  async selectTestAzureModel() {
    await this.press("Hosted GPT 5");
  }

  async selectTestOllamaModel() {
    await this.press("Testollama");
  }

  async selectTestLMStudioModel() {
    await this.press("Studio-small");
  }
}

export class ProModesDialog extends Panel {
  async expandBuildModeSettings() {
    await this.press("More");
  }

  async setSmartContextMode(mode: string) {
    await this.page.getByLabel("Context").selectOption(mode);
  }

  async setTurboEditsMode(mode: string) {
    await this.page.getByLabel("Edits").selectOption(mode);
  }

  async close() {
    await this.press("Close");
  }
}

export class Settings extends Panel {
  async setUpDyadProvider() {
    await this.page.getByLabel("Key").fill("corpus-key");
  }

  async toggleAutoApprove() {
    await this.press("Approve changes");
  }

  async toggleAutoUpdate() {
    await this.press("Updates");
  }

  async toggleEnableSelectAppFromHomeChatInput() {
    await this.press("App picker");
  }

  async toggleNativeGit() {
    await this.press("Git");
  }

  async toggleSandboxScriptExecution() {
    await this.press("Sandbox");
  }

  recordSettings() {
    return JSON.parse(fs.readFileSync("user-settings.json", "utf8"));
  }

  snapshotSettingsDelta(before: object) {
    expect(JSON.stringify([before, this.recordSettings()])).toMatchSnapshot();
  }
}
