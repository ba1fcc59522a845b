/**
 * The Playwright fixture publishes the fake server's port before the app starts, but the harness picks its own. This
 * port stays open for the whole file and forwards to the current harness.
 */

import { once } from "node:events";
import net from "node:net";

export interface LlmPort {
  port: number;
  /** Cuts the open connections and sends new ones to `target`, or nowhere. */
  forwardTo(target: number | undefined): void;
}

export async function openLlmPort(): Promise<LlmPort> {
  const sockets = new Set<net.Socket>();
  let current: number | undefined;
  const server = net.createServer({ noDelay: true }, (client) => {
    if (current === undefined) return void client.destroy();
    const upstream = net.connect({ port: current, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    port: (server.address() as net.AddressInfo).port,
    forwardTo(target) {
      current = target;
      for (const socket of sockets) socket.destroy();
    },
  };
}
