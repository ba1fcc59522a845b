import { expect, it, onTestFinished } from "vitest";

import { h } from "@/testing/hybrid.setup";
import { setupHybridChatHarness } from "@/testing/hybrid_chat_harness";
import { startUserSession } from "@/testing/user_session";

const { CHAT_MODEL_URL, CHAT_MODEL_NAME } = process.env;
const TIMEOUT = 600_000;

it("a real model's answer reaches the page", { timeout: TIMEOUT }, async ({ skip }) => {
  if (!CHAT_MODEL_URL || !CHAT_MODEL_NAME) return skip("set CHAT_MODEL_URL and CHAT_MODEL_NAME to run it");
  const harness = await setupHybridChatHarness({
    electronMock: h,
    chatMode: "ask",
    provider: { apiBaseUrl: CHAT_MODEL_URL, envVarName: "CHAT_MODEL_KEY" },
    selectedModel: { provider: "real", name: CHAT_MODEL_NAME },
  });
  onTestFinished(harness.dispose);
  const user = await startUserSession(harness);
  await user.prompt("What is the capital of France? Answer in one sentence.", { timeout: TIMEOUT });

  const shown = user.transcript().join("\n");
  console.log(shown);
  expect(shown).not.toMatch(/^error:/m);
  expect(shown).toMatch(/^assistant: .*Paris/m);
  expect(harness.gitLog()).toHaveLength(1);
});
