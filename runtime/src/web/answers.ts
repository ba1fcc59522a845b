import { once } from "node:events";
import { connect } from "node:net";

/** Whether a server listens at this address. */
export async function answers(address: string): Promise<boolean> {
  const { hostname, port, protocol } = new URL(address);
  const socket = connect(
    Number(port) || (protocol === "https:" ? 443 : 80),
    hostname.replace(/^\[|\]$/g, ""),
  );
  return once(socket, "connect", { signal: AbortSignal.timeout(10_000) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
