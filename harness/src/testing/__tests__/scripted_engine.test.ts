import { afterEach, describe, expect, it } from "vitest";

import type { ChatMode } from "@/lib/schemas";
import { h } from "@/testing/hybrid.setup";
import { setupHybridChatHarness, type HybridChatHarness } from "@/testing/hybrid_chat_harness";
import { answer, startScriptedEngine, toolCall, type ScriptedEngine } from "@/testing/scripted_engine";
import { startUserSession } from "@/testing/user_session";

let engine: ScriptedEngine;
let harness: HybridChatHarness;

async function setUp(
  chatMode: ChatMode,
  autoApprove: boolean,
  decisions: ScriptedEngine["queue"],
): Promise<void> {
  engine = await startScriptedEngine(decisions);
  const provider = { apiBaseUrl: engine.url };
  harness = await setupHybridChatHarness({ electronMock: h, provider, chatMode, autoApprove });
}

afterEach(async () => {
  await harness.dispose();
  await engine.close();
});

const writeNotes = toolCall("write_file", { path: "notes.md", content: "remember" });

describe("a scripted engine", () => {
  it("runs each decision through the real tools", async () => {
    await setUp("local-agent", true, [
      writeNotes,
      toolCall("read_file", { path: "notes.md" }),
      answer("Done."),
    ]);
    await harness.streamChat("Take a note");

    expect(engine.queue).toEqual([]);
    expect(engine.requests[2].messages.at(-1)).toMatchObject({ role: "tool", content: "remember" });
    expect(harness.gitLog()).toHaveLength(2);
  });

  it("fails a turn that outlasts its script", async () => {
    await setUp("local-agent", true, [writeNotes]);
    const { event } = await harness.streamChat("Take a note");

    expect(event("chat:response:error")?.payload).toMatchObject({ error: "The script has no decision left" });
  });
});

describe("the transcript that the user sees", () => {
  it("shows a tool that they allowed", async () => {
    await setUp("local-agent", false, [writeNotes, answer("It is in notes.md.")]);
    const user = await startUserSession(harness);
    await user.prompt("Take a note");

    expect(user.questions).toEqual(["The agent wants to run write_file."]);
    expect(user.transcript()).toEqual([
      "user: Take a note",
      "assistant: Tool write_file ran",
      "assistant: It is in notes.md.",
      "assistant: Version 2: the agent changed file(s)",
    ]);
    expect(harness.readAppFile("notes.md")).toBe("remember");
  });

  it("shows a tool that they declined", async () => {
    await setUp("local-agent", false, [writeNotes, answer("As you wish.")]);
    const user = await startUserSession(harness);
    await user.prompt("Take a note", { approve: false });

    expect(user.transcript()).toEqual([
      "user: Take a note",
      "assistant: Tool write_file did not run",
      "assistant: As you wish.",
    ]);
    expect(engine.requests[1].messages.at(-1)?.content).toContain("The user declined.");
    expect(harness.appFileExists("notes.md")).toBe(false);
  });

  it("shows a rejected proposal, then an error", async () => {
    await setUp("build", false, [answer('<dyad-delete path="index.html"></dyad-delete>')]);
    const user = await startUserSession(harness);
    await user.prompt("Clean up", { approve: false });
    await user.prompt("Again");

    expect(user.questions).toEqual(["Delete index.html"]);
    expect(user.transcript()).toEqual([
      "user: Clean up",
      "assistant: Delete index.html",
      "assistant: Rejected",
      "user: Again",
      "error: The script has no decision left",
    ]);
  });
});
