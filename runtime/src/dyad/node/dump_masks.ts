/** Shortens a request to the model. A change in anything but a fixture's own text still shows. */
import { createHash } from "node:crypto";
import path from "node:path";

import { filesIn, maskFixtureText } from "./fixture_apps";

interface SentFile {
  path: string;
  content: string;
}

interface VersionedFiles {
  fileIdToContent: Record<string, string>;
  fileReferences?: { path: string; fileId: string }[];
  messageIndexToFilePathToFileId?: Record<string, Record<string, string>>;
}

interface Tool {
  name?: string;
  function?: Tool;
  parameters?: Schema;
  input_schema?: Schema;
}

interface Schema {
  properties?: object;
  required?: string[];
}

export interface DumpedRequest {
  body: {
    tools?: Tool[];
    dyad_options?: {
      files?: SentFile[];
      versioned_files?: VersionedFiles;
      mentioned_apps?: { files?: SentFile[] }[];
    };
  };
}

const FILE_BLOCK = /<dyad-file path="([^"]+)">\n([\s\S]*?)\n<\/dyad-file>/g;
const FILE_BLOCKS = new RegExp(`${FILE_BLOCK.source}(?:\n\n${FILE_BLOCK.source})*`, "g");
// In a transcript, a message of several parts is one line of JSON.
const MESSAGE_PARTS = /^message: \[\{.*$/gm;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const SMALLEST_FOLDED_FOLDER = 6;

/** For the text of an "all-messages" or a "last-message" dump. */
export function maskTranscript(text: string, fixtures: string[]): string {
  return maskFileBlocks(text, fixtures).replace(MESSAGE_PARTS, (line) =>
    line.replace(JSON_STRING, (part) =>
      part.includes("<dyad-file ")
        ? JSON.stringify(maskFileBlocks(JSON.parse(part), fixtures))
        : part,
    ),
  );
}

export function maskRequest(request: DumpedRequest, fixtures: string[]): string {
  const { tools, dyad_options: options } = request.body;
  const masked = new Map<unknown, unknown>();
  if (tools) masked.set(tools, tools.map(signatureOf));
  for (const files of [
    options?.files,
    ...(options?.mentioned_apps ?? []).map((app) => app.files),
  ]) {
    if (files) masked.set(files, listFiles(files, fixtures));
  }
  if (options?.versioned_files) {
    masked.set(options.versioned_files, withoutFileIds(options.versioned_files, fixtures));
  }
  const mask = (_key: string, value: unknown): unknown =>
    typeof value === "string"
      ? maskFileBlocks(value.replaceAll("\r\n", "\n"), fixtures)
      : (masked.get(value) ?? value);
  return JSON.stringify(request, mask, 2);
}

/** A tool in one line. The digest stands for its whole definition, schema included. */
function signatureOf(tool: Tool): string {
  const { name, parameters, input_schema } = tool.function ?? tool;
  const { properties = {}, required = [] } = parameters ?? input_schema ?? {};
  const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  const digest = createHash("sha256").update(JSON.stringify(tool)).digest("hex").slice(0, 10);
  return `${name}(${names.join(", ")}) [[SCHEMA:${digest}]]`;
}

function maskFileBlocks(text: string, fixtures: string[]): string {
  return text.replace(FILE_BLOCKS, (blocks) => {
    const files = Array.from(blocks.matchAll(FILE_BLOCK), ([, file, content]) => ({
      path: file,
      content,
    }));
    const lines = listFiles(files, fixtures).map((line) => JSON.stringify(line).slice(1, -1));
    return lines.join("\n  ");
  });
}

/** Ids are numbered by content, so that an edit to one file would renumber the others. */
function withoutFileIds(versioned: VersionedFiles, fixtures: string[]): object {
  const { fileIdToContent, fileReferences, messageIndexToFilePathToFileId, ...rest } = versioned;
  const usedIds = new Set<string>();
  const resolve = ({ fileId, ...file }: { path: string; fileId: string }): SentFile => {
    usedIds.add(fileId);
    return { ...file, content: fileIdToContent[fileId] ?? "[[NO CONTENT FOR ITS ID]]" };
  };
  const files = fileReferences && listFiles(fileReferences.map(resolve), fixtures);
  const byMessage = Object.entries(messageIndexToFilePathToFileId ?? {}).map(([index, ids]) => {
    const read = Object.entries(ids).map(([file, fileId]) => resolve({ path: file, fileId }));
    return [index, listFiles(read, fixtures)];
  });
  const contents = Object.values(fileIdToContent);
  const surplus = Object.keys(fileIdToContent)
    .filter((id, index) => !usedIds.has(id) || contents.indexOf(contents[index]) < index)
    .map((id) => fileIdToContent[id]);
  return {
    fileReferences: files,
    messageIndexToFilePathToFileId: messageIndexToFilePathToFileId && Object.fromEntries(byMessage),
    unusedOrRepeatedContents: surplus.length ? surplus : undefined,
    ...rest,
  };
}

/** One app's files: a line for each, or one for a large folder whose files are all sent alike. */
function listFiles(files: SentFile[], fixtures: string[]): string[] {
  if (!files.length) return [];
  const fixture = closestFixture(files, fixtures);
  const known = filesIn(fixture);
  const states = files.map(({ path: file, content, ...flags }) => {
    const shown = Object.entries(flags).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
    return `${shown.join("")}: ${maskFixtureText(content, fixture, file)}`;
  });
  const lines = [`[[FILES, COMPARED WITH ${fixture}]]`];
  for (let at = 0; at < files.length; ) {
    const folder = path.posix.dirname(files[at].path);
    const siblings = known.filter((file) => path.posix.dirname(file) === folder);
    const folds =
      siblings.length >= SMALLEST_FOLDED_FOLDER &&
      siblings.every((file, i) => files[at + i]?.path === file && states[at + i] === states[at]);
    lines.push((folds ? `${folder}/*` : files[at].path) + states[at]);
    at += folds ? siblings.length : 1;
  }
  return lines;
}

/** A request that mentions other apps contains the files of several fixtures. */
function closestFixture(files: SentFile[], fixtures: string[]): string {
  const lengths = fixtures.map(
    (fixture) =>
      files.map(({ path: file, content }) => maskFixtureText(content, fixture, file)).join().length,
  );
  return fixtures[lengths.indexOf(Math.min(...lengths))];
}
