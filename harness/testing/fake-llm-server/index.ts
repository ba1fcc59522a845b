/** The fake model that both suites talk to. The last prompt selects its reply. */

import fs from "node:fs";
import path from "node:path";

import type { LoopbackServer } from "../../src/bridge/loopback_server";
import { startModelServer, type CompletionRequest, type Reply } from "./model_server";

export const CANNED_MESSAGE = `<dyad-write path="file1.txt">
Written by the fake model.
</dyad-write>
That is the canned reply.`;

const SLEEP_MS: Record<string, number> = { medium: 1_000, long: 30_000 };

export interface FakeLlmOptions {
  fixturesDir: string;
  /** Where `[dump]` writes request bodies. Their names sort oldest first. */
  dumpDir: string;
}

export function startFakeLlmServer({ fixturesDir, dumpDir }: FakeLlmOptions): Promise<LoopbackServer> {
  let counter = 0;
  let dumps = 0;

  function readFixture(name: string): string {
    const file = path.join(fixturesDir, `${name}.md`);
    if (!fs.existsSync(file)) throw new Error(`No fixture ${name}.md`);
    return fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n").trimEnd();
  }

  function dump(body: CompletionRequest): string {
    const file = path.join(dumpDir, `${String(++dumps).padStart(6, "0")}.json`);
    fs.mkdirSync(dumpDir, { recursive: true });
    fs.writeFileSync(file, JSON.stringify({ body }, null, 2));
    return `[[dyad-dump-path=${file}]]`;
  }

  function textFor(prompt: string, request: CompletionRequest): string {
    const fixture = /^tc=([\w/-]+)/.exec(prompt)?.[1];
    if (fixture) return readFixture(fixture).replace("[dump]", () => dump(request));
    if (prompt.includes("[dump]")) return dump(request);
    if (prompt.includes("[increment]")) return `counter=${++counter}`;
    return CANNED_MESSAGE;
  }

  return startModelServer((request): Reply => {
    const prompt = request.messages.findLast(({ role }) => role === "user")?.content ?? "";
    const last = request.messages.at(-1);
    if (last?.role === "tool") {
      return { text: prompt.includes("[dump]") ? dump(request) : `The tool said: ${last.content}` };
    }
    if (prompt.includes("[429]")) return { failure: { status: 429, message: "Too many requests" } };
    if (prompt.includes("[call_tool=calculator_add]")) {
      return { toolCall: { name: "calculator_add", input: { a: 1, b: 2 } } };
    }
    return {
      text: textFor(prompt, request),
      delayMs: SLEEP_MS[/\[sleep=(medium|long)\]/.exec(prompt)?.[1] ?? ""],
      totalTokens: Number(/\[high-tokens=(\d+)\]/.exec(prompt)?.[1] ?? 0),
    };
  });
}
