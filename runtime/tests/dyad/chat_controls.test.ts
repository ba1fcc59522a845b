import { beforeEach, describe, expect, it, vi } from "vitest";
import { addContextPath, contextPaths, removeFirstContextPath } from "../../src/dyad/node/chat_context";
import { selectModel } from "../../src/dyad/node/chat_models";
import { cardsNamed, repliesWith, toolCard } from "../../src/dyad/node/chat_replies";

const main = vi.hoisted(() => ({ answers: {} as Record<string, unknown>, sent: [] as unknown[] }));
vi.mock("../../src/dyad/node/chat_ipc", () => ({
  invoke: async (_harness: unknown, channel: string, input: unknown) => {
    if (channel.startsWith("set-")) main.sent.push(input);
    return main.answers[channel];
  },
  updateSettings: async (_harness: unknown, patch: unknown) => void main.sent.push(patch),
}));

const harness = { appId: 1, chatId: 1 } as never;

it("picks only a model that the picker offers", async () => {
  Object.assign(main.answers, {
    "get-language-model-providers": [{ id: "own" }, { id: "ollama", type: "local" }],
    "get-language-models-by-providers": {
      own: [{ displayName: "Big", apiName: "big-1", type: "custom", id: 7 }],
      unlisted: [{ displayName: "Big", apiName: "big-1" }],
    },
    "local-models:list-ollama": { models: [{ displayName: "Small", modelName: "small:1" }] },
  });
  await selectModel(harness, "own", "big");
  await selectModel(harness, "ollama", "Small");
  expect(main.sent.splice(0)).toEqual([
    { selectedModel: { provider: "own", name: "big-1", customModelId: 7 } },
    { selectedModel: { provider: "ollama", name: "small:1" } },
  ]);
  await expect(selectModel(harness, "own", "Small")).rejects.toThrow('no model "Small"');
  await expect(selectModel(harness, "unlisted", "Big")).rejects.toThrow('no model "Big"');
});

describe("replies", () => {
  const script = JSON.stringify({ script: "secret source", output: '{ "n": 1 }' });
  const reply = [
    "Looking.",
    '<dyad-grep query="a &gt; b" include="*.ts" count="1">x.ts:1: a &gt; b</dyad-grep>',
    '<dyad-grep query="c" count="2" total="9" truncated="true"></dyad-grep>',
    `<dyad-script description="Count">${script}</dyad-script>`,
    "Looking.",
  ].join("\n\n");

  beforeEach(() => {
    const prompt = { role: "user", content: "Only the prompt" };
    main.answers["get-chat"] = { messages: [prompt, { role: "assistant", content: reply }] };
  });

  it("names a card from its tag", async () => {
    expect(await toolCard(harness, "dyad-grep", 0)).toMatchObject({
      name: 'GREP "a > b" in *.ts (1 match)',
      text: 'GREP "a > b" in *.ts (1 match) x.ts:1: a > b',
    });
    expect(await cardsNamed(harness, /2 of 9 matches/)).toHaveLength(1);
  });

  it("fails on a card that is missing, or is one of two", async () => {
    await expect(toolCard(harness, "dyad-grep", 2)).rejects.toThrow("No dyad-grep card");
    await expect(toolCard(harness, "dyad-grep")).rejects.toThrow("the dyad-grep cards");
  });

  it("takes a script's output, and not its source", async () => {
    expect((await toolCard(harness, "dyad-script")).text).toBe('Count { "n": 1 }');
  });

  it("counts a repeated paragraph twice, and a prompt not at all", async () => {
    expect(await repliesWith(harness, "Looking.")).toHaveLength(2);
    expect(await repliesWith(harness, "Only the prompt")).toHaveLength(0);
  });

  it("finds words as getByText does, and only where the page shows them", async () => {
    expect(await repliesWith(harness, "LOOKING")).toHaveLength(2);
    expect(await repliesWith(harness, "Looking", { exact: true })).toHaveLength(0);
    expect(await repliesWith(harness, "Count", { exact: true })).toHaveLength(1);
    expect(await repliesWith(harness, "x.ts:1")).toHaveLength(0);
    expect(await repliesWith(harness, "x.ts:1", { hidden: true })).toHaveLength(1);
  });
});

describe("the context picker without Smart Context", () => {
  const stored = {
    contextPaths: [{ globPath: "a" }],
    smartContextAutoIncludes: [{ globPath: "b" }],
    excludePaths: [],
  };

  beforeEach(() => {
    main.answers = { "get-context-paths": stored, "get-user-settings": { enableDyadPro: true } };
    main.sent = [];
  });

  it("hides the auto-includes, and keeps them", async () => {
    expect(await contextPaths(harness)).toEqual(["a"]);
    await addContextPath(harness, "exclude", "c");
    const chatContext = { ...stored, excludePaths: [{ globPath: "c" }] };
    expect(main.sent).toEqual([{ appId: 1, chatContext }]);
  });

  it("fails where the dialog has no control", async () => {
    await expect(addContextPath(harness, "auto-include", "c")).rejects.toThrow("Smart Context");
    await expect(removeFirstContextPath(harness, "exclude")).rejects.toThrow("no exclude path");
    expect(main.sent).toEqual([]);
  });
});
