// @vitest-environment node
import fs from "node:fs";
import path from "node:path";

import { afterEach, expect, it, vi } from "vitest";

import {
  setupChatFlowHarness,
  type ChatFlowHarness,
  type ChatFlowHarnessOptions,
} from "@/testing/chat_flow_harness";
import { createFakeIpcEvent } from "@/testing/electron_mock";
import { h } from "@/testing/hybrid.setup";

import { CANNED_MESSAGE } from "../../../testing/fake-llm-server";

let harness: ChatFlowHarness;

async function setUp(options: Partial<ChatFlowHarnessOptions> = {}): Promise<void> {
  harness = await setupChatFlowHarness({ electronMock: h, ...options });
}

async function replyTo(prompt: string): Promise<string | undefined> {
  return (await harness.streamChat(prompt)).messages.at(-1)?.content;
}

afterEach(() => harness.dispose());

it("sends the stream's events in order", async () => {
  await setUp();
  const { events, event } = await harness.streamChat("anything");

  expect([...new Set(events.map(({ channel }) => channel))]).toEqual([
    "chat:stream:start",
    "chat:response:chunk",
    "chat:response:end",
    "chat:stream:end",
  ]);
  expect(event("chat:response:end")?.payload).toEqual({ chatId: harness.chatId, updatedFiles: true });
});

it("answers the magic prompts", async () => {
  await setUp();
  expect(await replyTo("no marker")).toBe(CANNED_MESSAGE);
  expect([await replyTo("[increment]"), await replyTo("[increment]")]).toEqual(["counter=1", "counter=2"]);
  expect(await replyTo("tc=engine/dump")).toContain(`[[dyad-dump-path=${harness.getServerDump().dumpPath}]]`);
  expect((await harness.streamChat("[high-tokens=9000]")).messages.at(-1)?.maxTokensUsed).toBe(9000);
});

it.each([
  ["[429]", "Too many requests"],
  ["tc=no-such-fixture", "No fixture no-such-fixture.md"],
  ["tc=write-outside", "Not a file of the app: ../outside.txt"],
])("reports the failure of %s and changes nothing", async (prompt, error) => {
  await setUp();
  const before = harness.getAppFiles();
  const { result, event } = await harness.streamChat(prompt);

  expect(result).toBe("error");
  expect(event("chat:response:error")?.payload).toEqual({ chatId: harness.chatId, error });
  expect(harness.getAppFiles()).toEqual(before);
  expect(harness.appFileExists("../outside.txt")).toBe(false);
});

it("cancels a stream", async () => {
  await setUp();
  const turn = harness.streamChat("[sleep=long]");
  const cancelled = await h.ipcHandlers.get("chat:cancel")!(createFakeIpcEvent([]), harness.chatId);

  expect(cancelled).toEqual({ ok: true, value: true });
  expect((await turn).event("chat:response:end")?.payload).toMatchObject({ wasCancelled: true });
});

it("masks a tool call's request, unless told not to", async () => {
  await setUp({ chatMode: "local-agent", engine: true, settings: { enableDyadPro: true } });
  const { result, getServerDump } = await harness.streamChat("[call_tool=calculator_add] [dump]");

  expect(result).toBeUndefined();
  const { body } = getServerDump({ type: "request" }).parsed;
  expect(body.messages?.at(-1)).toEqual({ role: "tool", tool_call_id: "[[TOOL_CALL_0]]", content: "3" });
  expect(body.tools?.at(-1)?.function?.description).toBe("[[TOOL_DESC:calculator_add]]");
  const plain = getServerDump({ maskModel: false, maskToolDescriptions: false }).parsed.body;
  expect([plain.model, plain.tools?.at(-1)?.function?.description]).toEqual([
    "test-model",
    "Add two numbers.",
  ]);
});

it("forwards attachments and selected components", async () => {
  await setUp();
  const data = `data:text/plain;base64,${btoa("buy milk")}`;
  await harness.streamChat("[dump]", {
    attachments: [{ name: "note.txt", type: "text/plain", data, attachmentType: "chat-context" }],
    selectedComponents: [{ name: "h1", relativePath: "index.html", lineNumber: 1 }],
  });

  expect(harness.getServerDump({ type: "last-message" }).text.split("\n\n")).toEqual([
    "===\nrole: user\nmessage: [dump]",
    "Attachment note.txt (path: .dyad/media/[[ATTACHMENT_HASH]]):\nbuy milk",
    "Selected h1 at index.html:1:\n<h1>A blank page</h1>",
  ]);
});

it("names what is wrong when it is misused", async () => {
  await expect(setUp({ fixtureApp: "absent" })).rejects.toThrow("No fixture app at");
  await setUp();
  await expect(setUp()).rejects.toThrow("A harness is still live");
  expect(() => harness.getServerDump()).toThrow("No dump at index -1");
  expect(() => harness.readAppFile("absent.txt")).toThrow("ENOENT");
});

it("leaves nothing behind", async () => {
  vi.stubEnv("DYAD_ENGINE_URL", "as before");
  await setUp({ engine: true });
  await harness.dispose();

  expect(fs.existsSync(path.dirname(harness.appDir))).toBe(false);
  expect(process.env.DYAD_ENGINE_URL).toBe("as before");
  await expect(fetch(harness.fakeLlmUrl)).rejects.toThrow("fetch failed");
});
