/** Calls to the app's real IPC handlers, as the renderer makes them. */
import fs from "node:fs";
import path from "node:path";

import { asc, eq } from "drizzle-orm";

import { messages } from "@/db/schema";
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";
import { createFakeIpcEvent } from "@/testing/electron_mock";

import { registerHandlerFor } from "./app_glue";

/** A chat and its app. A harness is itself a `Chat`, for the chat that it creates. */
export type Chat = Pick<ChatFlowHarness, "appDir" | "appId" | "chatId">;

interface Envelope {
  ok: boolean;
  value?: unknown;
  error?: { message?: string };
}

function isEnvelope(answer: unknown): answer is Envelope {
  return typeof answer === "object" && answer !== null && "ok" in answer;
}

/** Resolves with the handler's value, and throws where the renderer would. */
// Specs call IPC through `window as any`, and their code depends on that type.
// oxlint-disable-next-line no-explicit-any
export async function invoke<T = any>(
  harness: ChatFlowHarness,
  channel: string,
  input?: unknown,
): Promise<T> {
  const handlers = harness.electronMock.ipcHandlers;
  if (!handlers.has(channel)) await registerHandlerFor(channel);
  const handler = handlers.get(channel);
  if (!handler) throw new Error(`No handler registered for "${channel}"`);
  const answer = await handler(createFakeIpcEvent([]), structuredClone(input));
  if (!isEnvelope(answer)) return answer as T;
  if (answer.ok) return answer.value as T;
  throw new Error(answer.error?.message ?? `"${channel}" failed`);
}

export async function updateSettings(
  harness: ChatFlowHarness,
  patch: Record<string, unknown>,
): Promise<void> {
  await invoke(harness, "set-user-settings", patch);
}

export async function toggleSetting(harness: ChatFlowHarness, key: string): Promise<void> {
  const settings = await invoke<Record<string, unknown>>(harness, "get-user-settings");
  await updateSettings(harness, { [key]: !settings[key] });
}

export function readSettingsFile(harness: ChatFlowHarness): Record<string, unknown> {
  const file = path.join(harness.userDataDir, "user-settings.json");
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/** What has changed in the settings file, in the form of Playwright's snapshotSettingsDelta. */
export function settingsDelta(harness: ChatFlowHarness, before: Record<string, unknown>): string {
  const after = readSettingsFile(harness);
  const lines = (mark: string, key: string, value: unknown): string[] => {
    const json = JSON.stringify(value, null, 2)?.replaceAll("\n", `\n${mark}   `);
    return json === undefined ? [] : [`${mark} "${key}": ${json}`];
  };
  return Object.keys({ ...before, ...after })
    .filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]))
    .sort()
    .flatMap((key) => [...lines("-", key, before[key]), ...lines("+", key, after[key])])
    .join("\n");
}

export async function messagesOf(
  harness: ChatFlowHarness,
  chat: Chat,
): Promise<(typeof messages.$inferSelect)[]> {
  return harness.db
    .select()
    .from(messages)
    .where(eq(messages.chatId, chat.chatId))
    .orderBy(asc(messages.id));
}
