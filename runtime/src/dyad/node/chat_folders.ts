/** Apps that the real handlers put in the apps folder. The harness follows the current one. */
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

import { eq } from "drizzle-orm";
import { app, dialog } from "electron";
import { expect, vi } from "vitest";

import { apps } from "@/db/schema";
import * as fileUtils from "@/ipc/utils/file_utils";
import { writeSettings } from "@/main/settings";
import { invalidateDyadAppsBaseDirectoryCache } from "@/paths/paths";
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { AI_RULES_PROMPT } from "./app_glue";
import { invoke } from "./chat_ipc";
import { expectSuccess } from "./chat_turns";

// The folder that a harness's own readAppFile, getAppFiles and gitLog read.
const ownFolders = new WeakMap<ChatFlowHarness, string>();

export function appFolder(harness: ChatFlowHarness, { appName }: { appName: string }): string {
  return path.join(harness.userDataDir, "dyad-apps", appName);
}

/** Starts with no app and the default apps folder, as a first launch does. */
export async function startWithoutApp(harness: ChatFlowHarness): Promise<void> {
  // paths.ts finds that folder through require("electron"), which vi.mock does not reach.
  const require = createRequire(path.resolve("package.json"));
  Object.assign(require.cache, {
    [require.resolve("electron")]: { exports: { app }, loaded: true },
  });
  Object.assign(process.versions, { electron: "0.0.0" });
  // Changing the folder adds it to git's `safe.directory`, which must not touch the developer's own config.
  vi.stubEnv("GIT_CONFIG_GLOBAL", path.join(harness.userDataDir, "gitconfig"));
  fs.mkdirSync(appFolder(harness, { appName: "" }));
  writeSettings({ customAppsFolder: null });
  invalidateDyadAppsBaseDirectoryCache();
  await harness.db.delete(apps).where(eq(apps.id, harness.appId));

  ownFolders.set(harness, harness.appDir);
  const { streamChat } = harness;
  harness.streamChat = (prompt, options) =>
    streamChat(prompt, { chatId: harness.chatId, ...options });
}

export async function followApp(
  harness: ChatFlowHarness,
  { appId, chatId }: { appId: number; chatId: number } = harness,
): Promise<void> {
  const { resolvedPath: appDir } = await invoke(harness, "get-app", appId);
  const link = ownFolders.get(harness)!;
  fs.rmSync(link, { recursive: true });
  fs.symlinkSync(appDir, link, "junction");
  Object.assign(harness, { appDir, appId, chatId });
}

export async function createAppInAppsFolder(
  harness: ChatFlowHarness,
  chatMode: string | null,
): Promise<void> {
  // The handler looks for scaffold/ from where the built app has its code.
  const copy = fileUtils.copyDirectoryRecursive;
  const redirect = vi
    .spyOn(fileUtils, "copyDirectoryRecursive")
    .mockImplementationOnce((_source, target) => copy(path.resolve("scaffold"), target));
  const created = await invoke(harness, "create-app", {
    name: "new-test-app",
    initialChatMode: chatMode ?? undefined,
  }).finally(() => redirect.mockRestore());
  const { selectedThemeId: themeId } = await invoke(harness, "get-user-settings");
  if (themeId) await invoke(harness, "set-app-theme", { appId: created.app.id, themeId });
  await followApp(harness, { appId: created.app.id, chatId: created.chatId });
}

export function stubOpenDialog(answer: { filePaths: string[]; canceled?: boolean }): void {
  vi.mocked(dialog.showOpenDialog).mockResolvedValue({ canceled: false, ...answer });
}

/** Imports the folder that the dialog gives. */
export async function importFolder(harness: ChatFlowHarness, name?: string): Promise<void> {
  const folder = await invoke(harness, "select-app-folder");
  const rules = await invoke(harness, "check-ai-rules", { path: folder.path });
  const appName = name ?? folder.name;
  const taken = await invoke(harness, "check-app-name", { appName, skipCopy: false });
  expect(taken.exists, "the name is taken").toBe(false);
  const input = { path: folder.path, appName, skipCopy: false };
  await followApp(harness, await invoke(harness, "import-app", input));
  if (!rules.exists) expectSuccess(await harness.streamChat(AI_RULES_PROMPT));
}

export async function chooseAppsFolder(harness: ChatFlowHarness): Promise<void> {
  const chosen = await invoke(harness, "select-custom-apps-folder");
  expect(chosen.path, "the chosen folder").toBeTruthy();
  await invoke(harness, "set-custom-apps-folder", chosen.path);
}

export async function resetAppsFolder(harness: ChatFlowHarness): Promise<void> {
  const { isPathDefault } = await invoke(harness, "get-custom-apps-folder");
  expect(isPathDefault, "only a custom folder can be reset").toBe(false);
  await invoke(harness, "set-custom-apps-folder", null);
}
