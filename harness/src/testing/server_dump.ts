import fs from "node:fs";

import { prettifyDump, selectDump, type DumpType } from "../../e2e-tests/helpers/utils/dump-prettifier";
import { normalizeDump, type Dump } from "../../e2e-tests/helpers/utils/normalization";

export interface ServerDumpOptions {
  /** Default "all-messages". */
  type?: DumpType;
  /** Default -1, the newest. */
  dumpIndex?: number;
  /** Default true. */
  maskToolDescriptions?: boolean;
  /** Default true. */
  maskModel?: boolean;
}

export interface ServerDumpResult {
  parsed: Dump;
  text: string;
  dumpPath: string;
}

/** One of the dumps, with the Playwright suite's masks and two more that can be turned off. */
export function readServerDump(dumpPaths: string[], options: ServerDumpOptions = {}): ServerDumpResult {
  const { type = "all-messages", dumpIndex = -1, maskToolDescriptions = true, maskModel = true } = options;
  const dumpPath = selectDump(dumpPaths, dumpIndex);
  const parsed = normalizeDump(fs.readFileSync(dumpPath, "utf8"), { wholeRequest: type === "request" });
  if (maskModel) parsed.body.model = "[[MODEL]]";
  if (maskToolDescriptions) {
    // OpenAI nests a tool under `function`; Anthropic does not.
    for (const tool of (parsed.body.tools ?? []).map((entry) => entry.function ?? entry)) {
      tool.description = `[[TOOL_DESC:${tool.name}]]`;
    }
  }
  return { parsed, text: prettifyDump(parsed, type), dumpPath };
}
