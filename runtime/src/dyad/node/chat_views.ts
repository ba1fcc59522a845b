/** The app's state as stable text, for snapshots. */
import fs from "node:fs";
import path from "node:path";

import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { AI_RULES_PROMPT } from "./app_glue";
import { appName } from "./chat_apps";
import { messagesOf, type Chat } from "./chat_ipc";
import { versionsOf } from "./chat_turns";

const DUMP_PATH = /\[\[dyad-dump-path=([^\]]+)\]\]/g;

/** The app's files, in the form of Playwright's snapshotAppFiles. */
export async function appFiles(harness: ChatFlowHarness, only?: string[]): Promise<string> {
  const name = await appName(harness);
  const compact = name.toLowerCase().replaceAll("-", "");
  const wanted = only?.map((file) => file.replaceAll("\\", "/"));
  return harness
    .getAppFiles()
    .filter((file) => wanted?.includes(file.relativePath) ?? true)
    .map(({ relativePath, content }) => {
      const title = relativePath.replace(compact, "[[normalizedAppName]]");
      const masked = content
        .replaceAll(compact, "[[normalizedAppName]]")
        .replaceAll(name, "[[appName]]");
      return `=== ${title} ===\n${masked}`;
    })
    .join("\n\n");
}

/** A new app's name is random, and Dyad writes it into some files. */
export async function withoutAppName(harness: ChatFlowHarness, text: string): Promise<string> {
  const name = await appName(harness);
  const compact = name.toLowerCase().replaceAll("-", "");
  return text.replaceAll(compact, "[[normalizedAppName]]").replaceAll(name, "[[appName]]");
}

/** The chat's rows, without what differs from run to run. */
export async function transcript(harness: ChatFlowHarness, chat: Chat = harness): Promise<string> {
  const versions = (await versionsOf(harness, chat)).reverse();
  const rows = (await messagesOf(harness, chat)).map((message) => {
    const version = versions.indexOf(message.commitHash ?? "") + 1;
    const states = [message.approvalState, version && `version ${version}`];
    const label = states.filter(Boolean).join(", ");
    const content = stable(message.content, path.dirname(harness.appDir));
    return `=== ${message.role}${label && ` (${label})`} ===\n${content}`;
  });
  return rows.join("\n\n");
}

export function withoutVersionNumbers(rows: string): string {
  return rows.replace(/^(=== .*version )\d+(\) ===)$/gm, "$1*$2");
}

function stable(content: string, tempRoot: string): string {
  if (content === AI_RULES_PROMPT) return "[[AI_RULES_GENERATION_PROMPT]]";
  return content
    .replace(DUMP_PATH, "[[dyad-dump-path=*]]")
    .replaceAll(tempRoot, "[[temp]]")
    .replaceAll(encodeURIComponent(tempRoot), "[[temp]]")
    .replace(/(\[\[temp\]\](?:\/|\\|%2F|%5C)app)-\w{6}/g, "$1-*")
    .replace(/execution-ms="\d+"/g, 'execution-ms="*"')
    .replace(/compaction-[\dTZ-]+\.md/g, "compaction-*.md")
    .replace(/(media(?:\/|\\|%2F)[a-z]+)-\d{13}-\w+/g, "$1-*")
    .replace(/\b[0-9a-f]{40}\b/g, "[[commit]]");
}

/** Turns the index of a dump in this chat into its index among all of the harness's dumps. */
export async function dumpIndexInChat(
  harness: ChatFlowHarness,
  index: number,
  chat: Chat = harness,
): Promise<number> {
  const dumps = (await messagesOf(harness, chat)).flatMap(({ content }) =>
    Array.from(content.matchAll(DUMP_PATH), (match) => match[1]),
  );
  const dump = dumps.at(index);
  if (!dump) {
    throw new Error(`No dump at index ${index}: the chat has ${dumps.length}`);
  }
  const all = fs.readdirSync(path.dirname(dump)).sort();
  return all.indexOf(path.basename(dump));
}
