import { once } from "node:events";
import { connect } from "node:net";

/** Rejects unless a server listens at this address. */
export async function reach(address: string): Promise<void> {
  const { hostname, port, protocol } = new URL(address);
  const socket = connect(
    Number(port) || (protocol === "https:" ? 443 : 80),
    hostname.replace(/^\[|\]$/g, ""),
  );
  await once(socket, "connect", { signal: AbortSignal.timeout(10_000) }).finally(() =>
    socket.destroy(),
  );
}

export function answers(address: string): Promise<boolean> {
  return reach(address).then(
    () => true,
    () => false,
  );
}
