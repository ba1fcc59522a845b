/** Masks what differs from run to run in a dumped request. Both suites use it. */

export interface DumpMessage {
  role?: string;
  content?: unknown;
  [key: string]: unknown;
}

export interface Dump {
  body: {
    model?: string;
    messages?: DumpMessage[];
    input?: DumpMessage[];
    system?: { text: string }[];
    tools?: { name?: string; description?: string; function?: { name: string; description?: string } }[];
    [key: string]: unknown;
  };
}

const SYSTEM_MESSAGE = "[[SYSTEM_MESSAGE]]";

const TEXT_MASKS: [RegExp, string][] = [
  [/\r\n/g, "\n"],
  [/<dyad-file path="(?:\.gitattributes|package\.json)">[\s\S]*?<\/dyad-file>\n*/g, ""],
  [/\[\[dyad-dump-path=[^\]]+\]\]/g, "[[dyad-dump-path=*]]"],
  [/\.dyad\/chats\/\d+\/compaction-\S+\.md/g, "[[compaction-backup-path]]"],
  [/\.dyad\/media\/[0-9a-f]+(?:\.\w+)?/g, ".dyad/media/[[ATTACHMENT_HASH]]"],
];

/** Numbers ids in order of appearance, so that equal ids stay equal. */
function numbering(label: string): (id: string) => string {
  const seen: string[] = [];
  return (id) => {
    if (!seen.includes(id)) seen.push(id);
    return `[[${label}_${seen.indexOf(id)}]]`;
  };
}

/** Parses a dump file. File and item ids are masked only for a snapshot of the whole request. */
export function normalizeDump(source: string, { wholeRequest }: { wholeRequest: boolean }): Dump {
  const [toolCall, mcpCall, fileId, itemRef] = ["TOOL_CALL", "MCP_CALL_ID", "FILE_ID", "ITEM_REF"].map(
    numbering,
  );

  function mask(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (key === "content" && this.role === "system") return SYSTEM_MESSAGE;
    if (wholeRequest && key === "fileIdToContent") {
      return Object.fromEntries(
        Object.entries(value as object).map(([id, content]) => [fileId(id), content]),
      );
    }
    if (typeof value !== "string") return value;
    const isCallId = key === "id" && (this.type === "function" || this.type === "tool_use");
    if (isCallId || key === "tool_call_id" || key === "tool_use_id") return toolCall(value);
    if (wholeRequest && key === "fileId") return fileId(value);
    if (wholeRequest && key === "id" && this.type === "item_reference") return itemRef(value);
    const text = TEXT_MASKS.reduce(
      (masked, [pattern, replacement]) => masked.replace(pattern, replacement),
      value,
    );
    return text.replace(/call-id="([^"]+)"/g, (_match, id: string) => `call-id="${mcpCall(id)}"`);
  }

  const dump = JSON.parse(source, mask) as Dump;
  for (const block of dump.body.system ?? []) block.text = SYSTEM_MESSAGE;
  return dump;
}
