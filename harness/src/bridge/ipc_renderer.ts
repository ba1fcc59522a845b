/** The page's end of IPC: `window.electron.ipcRenderer`. */

import { unwrap } from "../ipc/envelope";
import type { Channel, ChatStreamParams, Events, Input, Outputs } from "../ipc/types";
import type { BridgeLine } from "./http_bridge";

type Emit = (channel: string, payload: unknown) => void;

/** Carries a call to the main process, and the events that it causes back. */
export type Transport = (channel: string, input: unknown, emit: Emit) => Promise<unknown>;

export interface IpcRenderer {
  invoke(channel: "chat:stream", input: ChatStreamParams): Promise<unknown>;
  invoke<C extends Channel>(channel: C, input?: Input<C>): Promise<Outputs[C]>;
  on<E extends keyof Events>(channel: E, listener: (payload: Events[E]) => void): void;
}

declare global {
  interface Window {
    electron: { ipcRenderer: IpcRenderer };
  }
}

export function createIpcRenderer(transport: Transport): IpcRenderer {
  const listeners: { channel: string; listener: (payload: never) => void }[] = [];
  const emit: Emit = (channel, payload) => {
    for (const entry of listeners) if (entry.channel === channel) entry.listener(payload as never);
  };
  return {
    invoke: async (channel: string, input?: unknown) => unwrap(await transport(channel, input, emit)),
    on: (channel, listener) => void listeners.push({ channel, listener }),
  } as IpcRenderer;
}

export function httpTransport(baseUrl: string): Transport {
  return async (channel, input, emit) => {
    const request = { method: "POST", body: JSON.stringify({ input }) };
    const response = await fetch(new URL(`/ipc/${channel}`, baseUrl), request);
    if (!response.ok || !response.body)
      throw new Error(`${channel}: ${response.status} ${await response.text()}`);
    let result: unknown;
    let unfinished = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines.map((source) => JSON.parse(source) as BridgeLine)) {
        if ("channel" in line) emit(line.channel, line.payload);
        else result = line.result;
      }
    }
    return result;
  };
}
