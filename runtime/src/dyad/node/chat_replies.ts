/** A chat's replies, as the paragraphs and tool cards that the page renders. */
import path from "node:path";

import { expect } from "vitest";

import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke, type Chat } from "./chat_ipc";

interface ToolCard {
  tag: string;
  /** The text that the card shows while collapsed. */
  header: string;
  /** The accessible name of the card's button, once expanded. */
  name: string;
  /** The card's whole text, once expanded. */
  text: string;
}

const TOOL_TAG = /<(dyad-[\w-]+|think)((?:[^>"]|"[^"]*")*)>([\s\S]*?)<\/\1>/g;

function unescapeXml(text: string): string {
  return text
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&");
}

function joinWords(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" ").replace(/\s+/g, " ").trim();
}

function headerOf(tag: string, given: Record<string, string>): string {
  switch (tag) {
    case "dyad-grep": {
      const total = given.truncated === "true" && given.total;
      const matches = total ? `of ${total} matches` : given.count === "1" ? "match" : "matches";
      return joinWords(
        `GREP "${given.query}"`,
        given.include && `in ${given.include}`,
        given.exclude && `excluding ${given.exclude}`,
        given["case-sensitive"] === "true" && "(case-sensitive)",
        given.count && `(${given.count} ${matches})`,
      );
    }
    case "dyad-list-files":
      return joinWords(
        given.directory || "List Files",
        given.recursive === "true" && "recursive",
        given.include_ignored === "true" && "include ignored",
      );
    case "dyad-write":
      return joinWords(
        path.posix.basename(given.path ?? ""),
        given.path,
        "Edit",
        given.description,
      );
    default:
      return joinWords(given.title, given.path, given.description);
  }
}

export async function replyText(harness: ChatFlowHarness, chat: Chat = harness): Promise<string> {
  const { messages } = await invoke<{ messages: { role: string; content: string }[] }>(
    harness,
    "get-chat",
    chat.chatId,
  );
  const replies = messages.filter((message) => message.role === "assistant");
  return replies.map((reply) => reply.content).join("\n\n");
}

function attributesOf(source: string): Record<string, string> {
  const pairs = Array.from(source.matchAll(/([\w-]+)="([^"]*)"/g));
  return Object.fromEntries(pairs.map(([, key, value]) => [key, unescapeXml(value)]));
}

/** Matches as Playwright's `getByText` does. */
function hasWords(text: string, words: string, exact = false): boolean {
  const [whole, part] = [joinWords(text), joinWords(words)];
  return exact ? whole === part : whole.toLowerCase().includes(part.toLowerCase());
}

/** The paragraphs and closed cards that show the words. `hidden` also looks inside every tag. */
export async function repliesWith(
  harness: ChatFlowHarness,
  words: string,
  { exact = false, hidden = false } = {},
  chat: Chat = harness,
): Promise<string[][]> {
  const text = await replyText(harness, chat);
  const cards = Array.from(text.matchAll(TOOL_TAG), ([whole, , attributes]) => {
    const { title, description, message, path: file, to = file } = attributesOf(attributes);
    const shown = [title, description, message, to, to && path.posix.basename(to)];
    return [...shown.filter(Boolean), ...(hidden ? [unescapeXml(whole)] : [])];
  });
  const paragraphs = text.replace(TOOL_TAG, "\n\n").split("\n\n");
  const blocks = [...paragraphs.map((paragraph) => [paragraph]), ...cards];
  return blocks.filter((block) => block.some((part) => hasWords(part, words, exact)));
}

async function toolCards(harness: ChatFlowHarness, chat: Chat): Promise<ToolCard[]> {
  const tags = (await replyText(harness, chat)).matchAll(TOOL_TAG);
  return Array.from(tags, ([, tag, attributes, content]) => {
    const body = unescapeXml(content);
    // A script's tag also contains its source, which could be mistaken for its output.
    const output = tag === "dyad-script" && body.startsWith("{") ? JSON.parse(body).output : body;
    const header = headerOf(tag, attributesOf(attributes));
    const text = joinWords(header, output);
    return { tag, header, name: tag === "dyad-list-files" ? text : header, text };
  });
}

export async function cardsNamed(
  harness: ChatFlowHarness,
  name: string | RegExp,
  chat: Chat = harness,
): Promise<ToolCard[]> {
  return (await toolCards(harness, chat)).filter((card) =>
    typeof name === "string" ? hasWords(card.header, name) : name.test(card.header),
  );
}

/** The card at `index` among the cards with this tag, or else the only such card. */
export async function toolCard(
  harness: ChatFlowHarness,
  tag: string,
  index?: number,
): Promise<ToolCard> {
  const cards = (await toolCards(harness, harness)).filter((card) => card.tag === tag);
  if (index === undefined) expect(cards, `the ${tag} cards`).toHaveLength(1);
  const card = cards.at(index ?? 0);
  if (!card) throw new Error(`No ${tag} card at index ${index}: the chat has ${cards.length}`);
  return card;
}
