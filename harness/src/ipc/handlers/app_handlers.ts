import fs from "node:fs";
import path from "node:path";

import { app as electronApp } from "electron";

import { db } from "@/db";
import { getApp } from "@/db/queries";
import { apps } from "@/db/schema";
import { readAppFile, resolveInApp } from "@/main/app_files";
import { initRepository } from "@/main/git";

import { handle } from "../handle";
import type { App } from "../types";
import { createChat } from "./chat_handlers";

const NOT_COPIED = [".git", "node_modules"];

/** Copies a folder into the user's apps, as a new git repository. */
function addApp(name: string, source: string): App {
  if (!fs.existsSync(source)) throw new Error(`No such folder: ${source}`);
  const folder = resolveInApp(path.join(electronApp.getPath("userData"), "dyad-apps"), name);
  if (fs.existsSync(folder)) throw new Error(`An app named ${name} already exists`);
  // Links are copied as files, so that no later write can follow one out of the app.
  const filter = (file: string): boolean => !NOT_COPIED.includes(path.basename(file));
  fs.cpSync(source, folder, { recursive: true, dereference: true, filter });
  initRepository(folder);
  return db.insert(apps).values({ name, path: folder }).returning().get();
}

export function registerAppHandlers(): void {
  handle("list-apps", () => db.select().from(apps).all());

  handle("create-app", ({ name, initialChatMode }) => {
    const app = addApp(name, path.join(electronApp.getAppPath(), "scaffold"));
    return { app, chatId: createChat(app.id, initialChatMode) };
  });

  handle("import-app", ({ path: source, appName, initialChatMode }) => {
    const app = addApp(appName, source);
    const hasAiRules = fs.existsSync(path.join(app.path, "AI_RULES.md"));
    return { appId: app.id, chatId: createChat(app.id, initialChatMode), hasAiRules };
  });

  handle("read-app-file", ({ appId, filePath }) => readAppFile(getApp(appId).path, filePath));
}
