/** The tools of agent mode, and the user's consent to them. */

import { randomUUID } from "node:crypto";

import { tool, type ToolSet } from "ai";
import { z } from "zod";

import type { Send } from "@/ipc/types";

import { readAppFile, writeAppFile } from "./app_files";
import { readSettings } from "./settings";

interface Turn {
  chatId: number;
  appPath: string;
  send: Send;
  signal: AbortSignal;
}

const awaitingConsent = new Map<string, (allowed: boolean) => void>();

export function answerConsent(requestId: string, allowed: boolean): void {
  awaitingConsent.get(requestId)?.(allowed);
  awaitingConsent.delete(requestId);
}

async function requireConsent({ chatId, send, signal }: Turn, toolName: string): Promise<void> {
  if (readSettings().autoApproveChanges) return;
  const requestId = randomUUID();
  const answer = new Promise<boolean>((resolve) => awaitingConsent.set(requestId, resolve));
  signal.addEventListener("abort", () => answerConsent(requestId, false));
  send("agent-tool:consent-request", { requestId, chatId, toolName });
  if (!(await answer)) throw new Error("The user declined.");
}

export function agentTools(turn: Turn): ToolSet {
  return {
    read_file: tool({
      description: "Read a file of the app.",
      inputSchema: z.object({ path: z.string() }),
      execute: ({ path }) => readAppFile(turn.appPath, path),
    }),
    write_file: tool({
      description: "Create or replace a file of the app.",
      inputSchema: z.object({ path: z.string(), content: z.string() }),
      execute: async ({ path, content }) => {
        await requireConsent(turn, "write_file");
        writeAppFile(turn.appPath, path, content);
        return `Wrote ${path}`;
      },
    }),
    calculator_add: tool({
      description: "Add two numbers.",
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      execute: async ({ a, b }) => {
        await requireConsent(turn, "calculator_add");
        return String(a + b);
      },
    }),
  };
}
