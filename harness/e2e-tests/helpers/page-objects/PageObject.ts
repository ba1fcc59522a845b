import fs from "node:fs";

import { expect, type Page, type TestInfo } from "@playwright/test";

import { generateAppFilesSnapshotData } from "../generateAppFilesSnapshotData";
import { prettifyDump, selectDump, type DumpType } from "../utils/dump-prettifier";
import { normalizeDump } from "../utils/normalization";
import { normalizeMessagesAriaSnapshot } from "../utils/stable-aria-snapshot";
import { AppManagement } from "./components/AppManagement";
import { ChatActions } from "./components/ChatActions";
import { Navigation } from "./components/Navigation";
import { Settings } from "./components/Settings";
import { waitForIdle } from "./idle";

const DUMP_MARKER = /\[\[dyad-dump-path=([^\]]+)\]\]/g;

export class PageObject {
  public userDataDir: string;
  public appManagement: AppManagement;
  public chatActions: ChatActions;
  public navigation: Navigation;
  public settings: Settings;
  private testInfo: TestInfo;
  private messageSnapshots = 0;

  constructor(
    public page: Page,
    { userDataDir, testInfo }: { userDataDir: string; testInfo: TestInfo },
  ) {
    this.userDataDir = userDataDir;
    this.testInfo = testInfo;
    this.appManagement = new AppManagement(page);
    this.chatActions = new ChatActions(page);
    this.navigation = new Navigation(page);
    this.settings = new Settings(page, userDataDir);
  }

  /** Ends on the home page, in build mode, with the fake model selected. */
  async setUp({ autoApprove = false }: { autoApprove?: boolean } = {}): Promise<void> {
    await waitForIdle(this.page);
    if (autoApprove) {
      await this.navigation.goToSettingsTab();
      await this.settings.toggleAutoApprove();
      await this.navigation.goToAppsTab();
    }
  }

  /** An app with no AI_RULES.md starts with a turn that asks for one. */
  async importApp(appDir: string): Promise<void> {
    await this.appManagement.importApp(appDir);
    await this.chatActions.waitForChatCompletion();
  }

  async sendPrompt(prompt: string, options?: { skipWaitForCompletion?: boolean }): Promise<void> {
    await this.chatActions.sendPrompt(prompt, options);
  }

  async approveProposal(): Promise<void> {
    await this.page.getByRole("button", { name: "Approve", exact: true }).click();
    await waitForIdle(this.page);
  }

  async rejectProposal(): Promise<void> {
    await this.page.getByRole("button", { name: "Reject", exact: true }).click();
    await waitForIdle(this.page);
  }

  async snapshotAppFiles({ name, files }: { name: string; files?: string[] }): Promise<void> {
    const appPath = await this.appManagement.getCurrentAppPath();
    const blocks = generateAppFilesSnapshotData(appPath, appPath)
      .filter(({ relativePath }) => !files || files.includes(relativePath))
      .map(({ relativePath, content }) => `=== ${relativePath} ===\n${content}`);
    expect(blocks.join("\n\n")).toMatchSnapshot(`${name}.txt`);
  }

  async snapshotMessages({ replaceDumpPath = false }: { replaceDumpPath?: boolean } = {}): Promise<void> {
    await this.chatActions.waitForChatCompletion();
    const snapshot = normalizeMessagesAriaSnapshot(
      await this.page.getByTestId("messages-list").ariaSnapshot(),
    );
    const stem = this.testInfo.title.replace(/[^\p{L}\p{N}-]+/gu, "-").replace(/^-+|-+$/g, "");
    // As a list of segments, the name keeps the dot in ".aria".
    const name = [`${stem}-${++this.messageSnapshots}.aria.yml`];
    expect(
      replaceDumpPath ? snapshot.replace(DUMP_MARKER, "[[dyad-dump-path=*]]") : snapshot,
    ).toMatchSnapshot(name);
  }

  /** Snapshots a request that the fake model dumped in the open chat. */
  async snapshotServerDump(
    type: DumpType = "all-messages",
    { name = "", dumpIndex = -1 }: { name?: string; dumpIndex?: number } = {},
  ): Promise<void> {
    await this.chatActions.waitForChatCompletion();
    const shown = (await this.page.getByTestId("messages-list").textContent()) ?? "";
    const dumpPaths = [...shown.matchAll(DUMP_MARKER)].map((match) => match[1]);
    const source = fs.readFileSync(selectDump(dumpPaths, dumpIndex), "utf8");
    expect(prettifyDump(normalizeDump(source, { wholeRequest: type === "request" }), type)).toMatchSnapshot(
      name,
    );
  }
}
