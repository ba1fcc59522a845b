/** A model that plays back a queue of decisions. The app's client, tools and approvals stay real. */

import type { LoopbackServer } from "@/bridge/loopback_server";

import {
  startModelServer,
  type CompletionRequest,
  type Reply,
} from "../../testing/fake-llm-server/model_server";

export interface ScriptedEngine extends LoopbackServer {
  /** The decisions not yet made. Push more at any time. */
  queue: Reply[];
  requests: CompletionRequest[];
}

export const toolCall = (name: string, input: object): Reply => ({ toolCall: { name, input } });
export const answer = (text: string): Reply => ({ text });

export async function startScriptedEngine(decisions: Reply[] = []): Promise<ScriptedEngine> {
  const queue = [...decisions];
  const requests: CompletionRequest[] = [];
  const server = await startModelServer((request) => {
    requests.push(request);
    return queue.shift() ?? { failure: { status: 500, message: "The script has no decision left" } };
  });
  return { ...server, queue, requests };
}
