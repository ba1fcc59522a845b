/** Apps and chats beyond the one of each that the harness makes. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { eq } from "drizzle-orm";
import { expect } from "vitest";

import { apps, chats } from "@/db/schema";
import { writeSettings } from "@/main/settings";
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { launchApp, newAppColumns } from "./app_glue";
import { invoke, type Chat } from "./chat_ipc";

type Settings = Parameters<typeof writeSettings>[0];
/** Null leaves the choice to the app, as when no set-up has pinned a mode. */
type ChatMode = NonNullable<Settings["selectedChatMode"]> | null;

// The app stores its own data in this folder, outside git history.
const APP_DATA = ".dyad/";

export function git(folder: string, ...args: string[]): string {
  const identity = ["user.name=Test User", "user.email=test@example.com"];
  const config = identity.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...config, ...args], {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** Brings a fresh harness to the state in which Playwright's first chat opens. */
export async function startApp(
  harness: ChatFlowHarness,
  { chatMode, newApp = false }: { chatMode: ChatMode; newApp?: boolean },
): Promise<void> {
  launchApp(harness);
  writeSettings({
    defaultChatMode: chatMode ?? undefined,
    ...(chatMode && { selectedChatMode: chatMode }),
  });
  await harness.db.update(chats).set({ chatMode }).where(eq(chats.id, harness.chatId));
  if (newApp) await markAsNew(harness, harness);
}

/** Applies the steps that creating an app performs and importing an app does not. */
async function markAsNew(harness: ChatFlowHarness, chat: Chat): Promise<void> {
  const gitignore = path.join(chat.appDir, ".gitignore");
  const ignored = fs.existsSync(gitignore) ? fs.readFileSync(gitignore, "utf8") : "";
  if (!ignored.split(/\r?\n/).includes(APP_DATA)) {
    const separator = ignored === "" || ignored.endsWith("\n") ? "" : "\n";
    fs.appendFileSync(gitignore, `${separator}${APP_DATA}\n`);
    git(chat.appDir, "add", "-A");
    git(chat.appDir, "commit", "--amend", "--no-edit");
  }
  await harness.db
    .update(apps)
    .set({ name: `new-test-app-${chat.appId}`, ...newAppColumns() })
    .where(eq(apps.id, chat.appId));
  await harness.db
    .update(chats)
    .set({ initialCommitHash: git(chat.appDir, "rev-parse", "HEAD") })
    .where(eq(chats.id, chat.chatId));
}

async function addApp(harness: ChatFlowHarness, source: string, chatMode: ChatMode): Promise<Chat> {
  // Beside the harness's own app, so that dispose() removes it too.
  const appDir = fs.mkdtempSync(`${harness.appDir}-`);
  fs.cpSync(source, appDir, { recursive: true });
  git(appDir, "init");
  git(appDir, "add", "-A");
  git(appDir, "commit", "-m", "init");
  const [app] = await harness.db
    .insert(apps)
    .values({ name: path.basename(source), path: appDir })
    .returning();
  const [chat] = await harness.db.insert(chats).values({ appId: app.id, chatMode }).returning();
  return { appDir, appId: app.id, chatId: chat.id };
}

export async function createApp(harness: ChatFlowHarness, chatMode: ChatMode): Promise<Chat> {
  const chat = await addApp(harness, path.resolve("scaffold"), chatMode);
  await markAsNew(harness, chat);
  return chat;
}

export function importApp(
  harness: ChatFlowHarness,
  fixture: string,
  chatMode: ChatMode,
): Promise<Chat> {
  const source = path.resolve("e2e-tests/fixtures/import-app", fixture);
  return addApp(harness, source, chatMode);
}

export async function newChat(
  harness: ChatFlowHarness,
  chatMode: ChatMode,
  { appDir, appId }: Chat = harness,
): Promise<Chat> {
  const chatId = await invoke<number>(harness, "create-chat", {
    appId,
    initialChatMode: chatMode ?? undefined,
  });
  const chat = { appDir, appId, chatId };
  if (chatMode === null) await selectChatMode(harness, null, chat);
  return chat;
}

export async function expectChatListed(
  harness: ChatFlowHarness,
  { appId, chatId }: Chat = harness,
): Promise<void> {
  const listed = await invoke<{ id: number }[]>(harness, "get-chats", appId);
  expect(listed.map(({ id }) => id)).toContain(chatId);
}

export async function selectChatMode(
  harness: ChatFlowHarness,
  chatMode: ChatMode,
  { chatId }: Chat = harness,
): Promise<void> {
  await invoke(harness, "update-chat", { chatId, chatMode });
}

export async function appName(
  harness: ChatFlowHarness,
  { appId }: Chat = harness,
): Promise<string> {
  const [app] = await harness.db.select().from(apps).where(eq(apps.id, appId));
  return app.name;
}

export function chatUrl({ chatId }: Chat): string {
  return `http://localhost/chat?id=${chatId}`;
}
