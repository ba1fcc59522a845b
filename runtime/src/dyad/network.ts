/** Keeps a plain run away from Dyad's live services, except those that its test asks for. */

import fs from "node:fs";
import { expect } from "vitest";

const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);
const inherited = { ...process.env };

/** Whether the test names the host in its code or an environment variable. Blocked, the app would use its fallback. */
function isNamedByTest(host: string): boolean {
  const set = Object.entries(process.env).filter(([name, value]) => value !== inherited[name]);
  const { testPath } = expect.getState();
  const texts = [...set.map(([, value]) => value), testPath && fs.readFileSync(testPath, "utf8")];
  return texts.some((text) =>
    text
      ?.toLowerCase()
      .split(/[^\w.-]+/)
      .includes(host),
  );
}

function mayReach({ protocol, hostname }: URL): boolean {
  if (!protocol.startsWith("http") || LOOPBACK.has(hostname)) return true;
  // `--verify` has its own rule for every socket, and must see each blocked connection.
  const { MIGRATE_VERIFY, MIGRATE_ALLOW_NETWORK } = process.env;
  return Boolean(MIGRATE_VERIFY || MIGRATE_ALLOW_NETWORK) || isNamedByTest(hostname);
}

export function guardedFetch(...[input, init]: Parameters<typeof fetch>): Promise<Response> {
  const url = new URL(typeof input === "object" && "url" in input ? input.url : input);
  if (mayReach(url)) return fetch(input, init);
  const advice = "set MIGRATE_ALLOW_NETWORK=1 to allow it";
  return Promise.reject(
    new TypeError(`fetch failed: migrated tests do not call ${url.host}; ${advice}`),
  );
}
