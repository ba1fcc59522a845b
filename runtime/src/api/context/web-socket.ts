/** Playwright's WebSocket: a view of a socket that the page has opened. */

import type { WebSocket } from "ws";

import { Emitter } from "../emitter";
import { guarded } from "../unsupported-members";
import { waitForEvent, type WaitOptions } from "./events";

export function webSocketView(url: string, socket: WebSocket, timeout: () => number): object {
  const events = new Emitter(["framesent", "framereceived", "socketerror", "close"]);
  const send = socket.send.bind(socket);
  socket.send = (data: string | ArrayBuffer | Uint8Array | Blob) => {
    const sent = (payload: string | Buffer): boolean => events.emit("framesent", { payload });
    if (typeof data === "string") sent(data);
    else void new Blob([data as Blob]).arrayBuffer().then((bytes) => sent(Buffer.from(bytes)));
    send(data);
  };
  socket.on("message", (data, isBinary) =>
    events.emit("framereceived", { payload: isBinary ? data : String(data) }),
  );
  socket.on("error", ({ message }) => events.emit("socketerror", message));
  socket.on("close", () => events.emit("close", view));
  const view: object = guarded("webSocket", {
    ...events.members(() => view),
    url: () => url,
    isClosed: () => socket.readyState === socket.CLOSED,
    waitForEvent: (event: string, how?: WaitOptions) =>
      waitForEvent({ call: "webSocket.waitForEvent", event, events, timeout: timeout() }, how),
  });
  return view;
}
