/** Builds what the model is sent. */

import { createHash } from "node:crypto";
import path from "node:path";

import type { ModelMessage } from "ai";

import type { ChatStreamParams, Message } from "@/ipc/types";

import { listAppFiles, readAppFile, writeAppFile } from "./app_files";

function fileBlock(appPath: string, file: string): string {
  const isSecret = path.basename(file).startsWith(".env");
  const content = isSecret ? "(withheld)" : readAppFile(appPath, file).trimEnd();
  return `<dyad-file path="${file}">\n${content}\n</dyad-file>\n`;
}

export function codebaseMessages(appPath: string): ModelMessage[] {
  const blocks = listAppFiles(appPath).map((file) => fileBlock(appPath, file));
  return [
    { role: "user", content: `The app's files:\n\n${blocks.join("\n")}` },
    { role: "assistant", content: "I have read them." },
  ];
}

/** The last `maxTurns` turns. The model is told of a rejection, or it would build on the change. */
export function historyMessages(earlier: Message[], maxTurns: number): ModelMessage[] {
  return earlier
    .slice(Math.max(0, earlier.length - maxTurns * 2))
    .map(({ role, content, approvalState }) => ({
      role,
      content: approvalState === "rejected" ? `${content}\n\n(The user rejected these changes.)` : content,
    }));
}

/** The prompt with its attachments, which are saved in the app, and the lines that the user picked. */
export function expandPrompt(appPath: string, params: ChatStreamParams): string {
  const sections = [params.prompt];
  for (const { name, data, attachmentType } of params.attachments ?? []) {
    const bytes = Buffer.from(data.slice(data.indexOf(",") + 1), "base64");
    const kept = `.dyad/media/${createHash("sha256").update(bytes).digest("hex")}${path.extname(name)}`;
    const saved = attachmentType === "upload-to-codebase" ? name : kept;
    writeAppFile(appPath, saved, bytes);
    sections.push(`Attachment ${name} (path: ${saved}):\n${bytes.toString("utf8")}`);
  }
  for (const { name, relativePath, lineNumber } of params.selectedComponents ?? []) {
    const line = readAppFile(appPath, relativePath).split("\n")[lineNumber - 1];
    sections.push(`Selected ${name} at ${relativePath}:${lineNumber}:\n${line}`);
  }
  return sections.join("\n\n");
}
