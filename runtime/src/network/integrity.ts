/** Subresource integrity. */

import { createHash } from "node:crypto";

/** Only the strongest algorithm that is named counts. An opaque response matches nothing. */
export function matchesIntegrity(integrity: string, bytes: Buffer, type: ResponseType): boolean {
  const hashes = Array.from(integrity.matchAll(/(?<!\S)(sha(?:256|384|512))-([\w+/=-]+)/g));
  const strongest = hashes
    .map(([, name]) => name)
    .sort()
    .at(-1);
  if (!strongest) return true;
  const digest = createHash(strongest).update(bytes).digest();
  return (
    type !== "opaque" &&
    hashes.some(
      ([, name, hash = ""]) => name === strongest && digest.equals(Buffer.from(hash, "base64")),
    )
  );
}
