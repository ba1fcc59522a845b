// @vitest-environment node
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";

const h = vi.hoisted(() => {
  process.env.NODE_ENV = "development";
  return { ipcHandlers: new Map() };
});

vi.mock("electron", async () => {
  const { createElectronMock } = await import("@/testing/electron_mock");
  return createElectronMock(h);
});

import {
  setupChatFlowHarness,
  type ChatFlowHarness,
} from "@/testing/chat_flow_harness";

describe("my feature (integration)", () => {
  let harness: ChatFlowHarness;

  beforeAll(async () => {
    harness = await setupChatFlowHarness({ electronMock: h });
  }, 30_000);

  afterAll(async () => {
    await harness?.dispose();
  });

  it("asserts on files, git and the database", async () => {
    const { messages } = await harness.streamChat("tc=dyad-write-angle");

    expect(harness.appFileExists("src/foo/bar.tsx")).toBe(true);
    expect(harness.readAppFile("src/foo/bar.tsx").trim()).toBe("// BEGINNING OF FILE");
    expect(harness.gitLog().length).toBeGreaterThan(1);
    const assistant = messages.find((m) => m.role === "assistant")!;
    expect(assistant.approvalState).toBe("approved");
    expect(assistant.commitHash).toBeTruthy();
    expect(harness.getAppFiles()).toMatchSnapshot();
  });

  it("does the thing", async () => {
    const { result, messages } = await harness.streamChat("tc=my-fixture");
    expect(result).toBe(harness.chatId);
    expect(messages.at(-1)?.content).toBe("The reply to the cookbook's skeleton.");
  }, 30_000);

  it("asserts on the request", async () => {
    await harness.streamChat("[dump]");

    const dump = harness.getServerDump();
    expect(dump.text).toContain("message: [[SYSTEM_MESSAGE]]");
    expect(dump.text).toMatchSnapshot();
    const req = harness.getServerDump({ type: "request" });
    expect(req.parsed.body.model).toBe("[[MODEL]]");
  });
});
