import type { Dump } from "./normalization";

export type DumpType = "all-messages" | "last-message" | "request";

/** The text of a dump's snapshot. */
export function prettifyDump(dump: Dump, type: DumpType): string {
  if (type === "request") return JSON.stringify(dump, null, 2);
  const messages = dump.body.input ?? dump.body.messages ?? [];
  const blocks = messages.slice(type === "last-message" ? -1 : 0).map(({ role, content }) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return `===\nrole: ${role}\nmessage: ${text}`;
  });
  return blocks.join("\n\n");
}

/** A negative index counts from the newest dump. */
export function selectDump(dumpPaths: string[], dumpIndex: number): string {
  const selected = dumpPaths.at(dumpIndex);
  if (selected) return selected;
  throw new Error(`No dump at index ${dumpIndex}: there are ${dumpPaths.length}. Did a prompt hold [dump]?`);
}
