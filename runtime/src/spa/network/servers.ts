/** The only real requests: to the app's own server, and to the backends that migrate.toml lists. */

import { canonicalOrigin, REFUSED_HEADER, type RunningApp } from "../settings";
import { type Incoming, NetworkFailure, type Outgoing, Refusal } from "./messages";

// `fetch` has undone the transfer's encoding, so these no longer describe the body.
const TRANSFER_HEADERS = ["content-encoding", "content-length", "transfer-encoding"];

export async function askServer(
  { url, method, headers, body }: Outgoing,
  app: RunningApp,
  backends: string[],
  refused: (url: string) => void,
): Promise<Incoming> {
  const origin = canonicalOrigin(url);
  const isBackend = backends.some((backend) => canonicalOrigin(backend) === origin);
  if (!isBackend && origin !== canonicalOrigin(app.origin)) {
    refused(url);
    throw new Refusal("net::ERR_CONNECTION_REFUSED");
  }
  const { pathname, search } = new URL(url);
  const address = origin === canonicalOrigin(app.origin) ? app.server + pathname + search : url;
  try {
    // A redirect goes back to the page, so that its target is checked like any other address.
    const response = await fetch(address, {
      method,
      headers,
      body: body && new Uint8Array(body),
      redirect: "manual",
    });
    const received = Object.fromEntries(response.headers);
    if (received["set-cookie"]) received["set-cookie"] = response.headers.getSetCookie().join("\n");
    if (received[REFUSED_HEADER])
      refused(`${url} (proxied to ${decodeURI(received[REFUSED_HEADER])})`);
    for (const name of [...TRANSFER_HEADERS, REFUSED_HEADER]) delete received[name];
    return {
      status: response.status,
      headers: received,
      body: Buffer.from(await response.arrayBuffer()),
    };
  } catch (cause) {
    refused(`${url} (its server did not answer)`);
    throw new NetworkFailure("net::ERR_CONNECTION_REFUSED", { cause });
  }
}
