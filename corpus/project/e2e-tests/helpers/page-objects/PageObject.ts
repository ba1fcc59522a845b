import { expect, type ElectronApplication, type Locator, type Page } from "@playwright/test";
import { AppManagement, ChatActions, Navigation } from "./chat";
import { ContextPicker, PreviewPanel, PromptLibrary, SecurityReview } from "./panels";
import { ModelPicker, ProModesDialog, Settings } from "./preferences";

export class PageObject {
  readonly appManagement: AppManagement;
  readonly chatActions: ChatActions;
  readonly modelPicker: ModelPicker;
  readonly navigation: Navigation;
  readonly previewPanel: PreviewPanel;
  readonly promptLibrary: PromptLibrary;
  readonly securityReview: SecurityReview;
  readonly settings: Settings;

  constructor(
    readonly page: Page,
    readonly electronApp: ElectronApplication,
    readonly userDataDir: string,
  ) {
    this.appManagement = new AppManagement(page);
    this.chatActions = new ChatActions(page);
    this.modelPicker = new ModelPicker(page);
    this.navigation = new Navigation(page);
    this.previewPanel = new PreviewPanel(page);
    this.promptLibrary = new PromptLibrary(page);
    this.securityReview = new SecurityReview(page);
    this.settings = new Settings(page);
  }

  async setUp({ autoApprove = false, disableNativeGit = false, enableAutoFixProblems = false } = {}) {
    if (autoApprove) await this.settings.toggleAutoApprove();
    if (disableNativeGit) await this.settings.toggleNativeGit();
    if (enableAutoFixProblems) await this.page.getByLabel("Fix problems").click();
    await this.modelPicker.selectTestModel();
  }

  async setUpDyadPro({ autoApprove = false, localAgent = false } = {}) {
    if (autoApprove) await this.settings.toggleAutoApprove();
    await this.settings.setUpDyadProvider();
    if (localAgent) await this.modelPicker.selectModel({ provider: "Anthropic", model: "Agent Large" });
  }

  async setUpAzure({ autoApprove = false } = {}) {
    if (autoApprove) await this.settings.toggleAutoApprove();
  }

  async pinBuildChatModeForSetup() {
    await this.chatActions.selectChatMode("build");
  }

  async importApp(folder: string) {
    await this.appManagement.importApp(folder);
  }

  async sendPrompt(prompt: string, options?: { skipWaitForCompletion?: boolean; timeout?: number }) {
    await this.chatActions.sendPrompt(prompt, options);
  }

  async approveProposal() {
    await this.page.getByTestId("approve").click();
  }

  async rejectProposal() {
    await this.page.getByTestId("reject").click();
  }

  async openProModesDialog({ location = "chat" } = {}) {
    await this.page.getByTestId(location).getByText("Pro").click();
    return new ProModesDialog(this.page);
  }

  async openContextFilesPicker() {
    await this.page.getByText("Context").click();
    return new ContextPicker(this.page);
  }

  async sleep(milliseconds: number) {
    await this.page.waitForTimeout(milliseconds);
  }

  async snapshotServerDump(type = "all-messages", { name = "", dumpIndex = -1 } = {}) {
    expect(await this.page.getByTestId(type).nth(dumpIndex).innerText()).toMatchSnapshot(name);
  }

  async snapshotAppFiles({ name, files }: { name: string; files?: string[] }) {
    expect(await this.page.getByTestId("files").getByText(String(files)).innerText()).toMatchSnapshot(name);
  }

  async snapshotMessages({ name = "", stable = true } = {}) {
    await expect(this.page.getByTestId(stable ? "rows" : "messages")).toMatchAriaSnapshot({ name });
  }

  async snapshotStableAria(locator: Locator, name: string) {
    await this.snapshotMessages({ name: `${name}-${await locator.count()}` });
  }

  // No rule claims these two: an action and an assertion.

  async clickRestart() {
    await this.page.getByText("Restart").click();
  }

  async expectToast(words: string) {
    await expect(this.page.getByRole("status")).toHaveText(words);
  }
}
