/** An app's details page, through the handlers that it calls. */
import path from "node:path";

import { expect } from "vitest";

import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { followApp } from "./chat_folders";
import { invoke } from "./chat_ipc";

interface ListedApp {
  id: number;
  name: string;
  path: string;
  resolvedPath: string;
}

async function listApps(harness: ChatFlowHarness): Promise<ListedApp[]> {
  return (await invoke<{ apps: ListedApp[] }>(harness, "list-apps")).apps;
}

export async function appNames(harness: ChatFlowHarness): Promise<string[]> {
  return (await listApps(harness)).map((app) => app.name);
}

export async function appDetails(harness: ChatFlowHarness): Promise<ListedApp> {
  const app = (await listApps(harness)).find(({ id }) => id === harness.appId);
  if (!app) throw new Error("The current app is not in the list of apps");
  return app;
}

export async function renameApp(
  harness: ChatFlowHarness,
  appName: string,
  { withFolder }: { withFolder: boolean },
): Promise<void> {
  const appPath = withFolder ? appName : (await appDetails(harness)).path;
  await invoke(harness, "rename-app", { appId: harness.appId, appName, appPath });
  await followApp(harness);
}

/** The copy becomes the current app, with a new chat. */
export async function copyApp(
  harness: ChatFlowHarness,
  newAppName: string,
  { withHistory }: { withHistory: boolean },
): Promise<void> {
  const taken = await invoke(harness, "check-app-name", { appName: newAppName });
  expect(taken.exists, "the name is taken").toBe(false);
  const input = { appId: harness.appId, newAppName, withHistory };
  const appId = (await invoke(harness, "copy-app", input)).app.id;
  await followApp(harness, { appId, chatId: await invoke(harness, "create-chat", appId) });
}

/** Moves the app into the folder that the dialog returns. */
export async function moveApp(harness: ChatFlowHarness): Promise<void> {
  const defaultPath = path.dirname(harness.appDir);
  const chosen = await invoke(harness, "select-app-location", { defaultPath });
  if (chosen.canceled || !chosen.path) return;
  const input = { appId: harness.appId, parentDirectory: chosen.path };
  await invoke(harness, "change-app-location", input);
  await followApp(harness);
}

export async function deleteApp(harness: ChatFlowHarness): Promise<void> {
  await invoke(harness, "delete-app", { appId: harness.appId });
}

/** What the Connect button does in test mode. */
export async function connectSupabase(harness: ChatFlowHarness): Promise<void> {
  const input = { appId: harness.appId, fakeProjectId: "fake-project-id" };
  await invoke(harness, "supabase:fake-connect-and-set-project", input);
}
