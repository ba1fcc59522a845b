// @vitest-environment node
import { expect, it } from "vitest";

import { normalizeDump } from "../../../e2e-tests/helpers/utils/normalization";

function masked(body: object, wholeRequest = true): object {
  return normalizeDump(JSON.stringify({ body }), { wholeRequest }).body;
}

it("masks the system message in each API's shape", () => {
  const system = [{ role: "system", content: "secret" }];
  const hidden = [{ role: "system", content: "[[SYSTEM_MESSAGE]]" }];
  expect(masked({ input: system, messages: system, system: [{ text: "secret" }] })).toEqual({
    input: hidden,
    messages: hidden,
    system: [{ text: "[[SYSTEM_MESSAGE]]" }],
  });
});

it.each([
  ['a\n<dyad-file path=".gitattributes">\nx\n</dyad-file>\n\nb', "a\nb"],
  ['<dyad-file path="package.json">\n{}\n</dyad-file>\nb', "b"],
  ['<dyad-file path="lib/package.json">{}</dyad-file>', '<dyad-file path="lib/package.json">{}</dyad-file>'],
  ["[[dyad-dump-path=C:\\a b\\1.json]]", "[[dyad-dump-path=*]]"],
  ["in .dyad/chats/7/compaction-2026-01-02T03.md", "in [[compaction-backup-path]]"],
  [
    'call-id="x" call-id="y" call-id="x"',
    'call-id="[[MCP_CALL_ID_0]]" call-id="[[MCP_CALL_ID_1]]" call-id="[[MCP_CALL_ID_0]]"',
  ],
])("masks %j", (text, expected) => {
  expect(masked({ text })).toEqual({ text: expected });
});

it("numbers file and item ids in a whole request only", () => {
  const body = {
    fileIdToContent: { f9: "x" },
    files: [{ fileId: "f9" }],
    input: [{ type: "item_reference", id: "m5" }],
  };
  expect(masked(body, false)).toEqual(body);
  expect(masked(body)).toEqual({
    fileIdToContent: { "[[FILE_ID_0]]": "x" },
    files: [{ fileId: "[[FILE_ID_0]]" }],
    input: [{ type: "item_reference", id: "[[ITEM_REF_0]]" }],
  });
});
