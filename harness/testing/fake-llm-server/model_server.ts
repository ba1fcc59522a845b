/** An OpenAI-compatible streaming server around a function that decides each reply. */

import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { listen, type LoopbackServer } from "../../src/bridge/loopback_server";

export interface CompletionRequest {
  model: string;
  messages: { role: string; content: string | null }[];
}

export interface Reply {
  text?: string;
  toolCall?: { name: string; input: object };
  totalTokens?: number;
  delayMs?: number;
  failure?: { status: number; message: string };
}

// Small enough that tags are cut in the middle, as they are by a real model.
const CHUNK = /[\s\S]{1,48}/gu;

function stream(response: ServerResponse, { text = "", toolCall, totalTokens }: Reply): void {
  const send = (delta: object, finish_reason: string | null = null, usage?: object): void => {
    const chunk = { object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }], usage };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send({ role: "assistant" });
  for (const [content] of text.matchAll(CHUNK)) send({ content });
  if (toolCall) {
    const call = { name: toolCall.name, arguments: JSON.stringify(toolCall.input) };
    send({ tool_calls: [{ index: 0, id: `call_${crypto.randomUUID()}`, type: "function", function: call }] });
  }
  const usage = { prompt_tokens: totalTokens, completion_tokens: 0, total_tokens: totalTokens };
  send({}, toolCall ? "tool_calls" : "stop", totalTokens ? usage : undefined);
  response.end("data: [DONE]\n\n");
}

/** Answers `/chat/completions` under any prefix, such as `/v1` and `/engine/v1`. */
export function startModelServer(decide: (request: CompletionRequest) => Reply): Promise<LoopbackServer> {
  return listen(0, async (request, response) => {
    if (!request.url?.endsWith("/chat/completions")) throw new Error(`No such route: ${request.url}`);
    const reply = decide((await json(request)) as CompletionRequest);
    // Unreferenced, so that a cancelled request's wait keeps no process alive.
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    if (!reply.failure) return stream(response, reply);
    response.writeHead(reply.failure.status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: reply.failure.message } }));
  });
}
