/** Errors do not survive IPC, so every handler but `chat:stream` resolves to one of these. */
export type Envelope<T = unknown> = { ok: true; value: T } | { ok: false; error: { message: string } };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The value in an envelope, or its error thrown. Anything else passes through. */
export function unwrap(result: unknown): unknown {
  if (typeof result !== "object" || result === null || !("ok" in result)) return result;
  const envelope = result as Envelope;
  if (!envelope.ok) throw new Error(envelope.error.message);
  return envelope.value;
}
