import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { maskRequest, maskTranscript } from "../../src/dyad/node/dump_masks";

const WITHHELD = "// withheld";
const WIDGETS = [..."abcdef"].map((name) => [`ui/${name}.ts`, `export const ${name} = 1;\n`]);
const FIXTURE = Object.fromEntries([[".env", "KEY=1\n"], ["main.ts", "run();\n"], ...WIDGETS]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fixture-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

type Sent = { path: string; content: string; force?: boolean }[];

/** Writes the fixture, and gives its files as a sound app sends them. */
function sentFrom(fixture: Record<string, string>): Sent {
  fs.mkdirSync(path.join(folder, "ui"), { recursive: true });
  return Object.entries(fixture).map(([file, content]) => {
    fs.writeFileSync(path.join(folder, file), content);
    return { path: file, content: file === ".env" ? WITHHELD : content };
  });
}

const blocks = (files: Sent) =>
  files
    .map((file) => `<dyad-file path="${file.path}">\n${file.content}\n</dyad-file>`)
    .join("\n\n");
const request = (body: object) => maskRequest({ body }, [folder]);

function versioned(files: Sent, extra = {}) {
  const contents = [...new Set(files.map((file) => file.content))].sort();
  const fileReferences = files.map(({ content, ...file }) => ({
    ...file,
    fileId: `id${contents.indexOf(content)}`,
  }));
  const ids = Object.fromEntries(contents.map((content, index) => [`id${index}`, content]));
  const versioned_files = { fileIdToContent: { ...ids, ...extra }, fileReferences };
  return request({ dyad_options: { versioned_files } });
}

const FORMS: Record<string, (files: Sent) => string> = {
  transcript: (files) => maskTranscript(`message: ${blocks(files)}`, [folder]),
  "message parts": (files) =>
    maskTranscript(`message: ${JSON.stringify([{ text: blocks(files) }])}`, [folder]),
  "request text": (files) => request({ messages: [{ content: blocks(files) }] }),
  "engine files": (files) => request({ dyad_options: { files } }),
  "mentioned app": (files) => request({ dyad_options: { mentioned_apps: [{ files }] } }),
  "versioned files": versioned,
};

const BUGS: Record<string, (files: Sent) => unknown> = {
  truncates: (files) => (files[4].content = files[4].content.slice(0, 9)),
  trims: (files) => (files[1].content = files[1].content.trim()),
  appends: (files) => (files[1].content += "x"),
  "mixes up": (files) => (files[3].content = files[4].content),
  withholds: (files) => (files[5].content = WITHHELD),
  leaks: (files) => (files[0].content = FIXTURE[".env"]),
  drops: (files) => files.pop(),
  repeats: (files) => files.push(files[2]),
  reorders: (files) => files.splice(3, 2, files[4], files[3]),
};

describe.each(Object.entries(FORMS))("%s", (_, mask) => {
  it("holds none of the fixture's text, so an edit to it changes nothing", () => {
    const before = mask(sentFrom(FIXTURE));
    expect(before).toContain("ui/*: [[UNCHANGED]]");
    expect(mask(sentFrom({ ...FIXTURE, "main.ts": "a();\r\n$&", "ui/c.ts": "" }))).toBe(before);
  });

  it.each(Object.entries(BUGS))("shows a bug that %s a file", (_name, bug) => {
    const files = sentFrom(FIXTURE);
    const sound = mask(files);
    bug(files);
    expect(mask(files)).not.toBe(sound);
  });
});

it("shows a file's flags, and content that no file refers to", () => {
  const files = sentFrom(FIXTURE);
  expect(versioned(files, { stray: "KEY=1" })).toContain("KEY=1");
  files[3].force = true;
  expect(versioned(files)).toContain("ui/b.ts force=true: [[UNCHANGED]]");
});

it("gives a tool one line, which changes with its schema", () => {
  const withType = (type: string) => {
    const parameters = { properties: { path: { type }, limit: {} }, required: ["path"] };
    return request({ tools: [{ function: { name: "read", parameters } }], max_tokens: 5 });
  };
  expect(JSON.parse(withType("string")).body).toEqual({
    tools: [expect.stringMatching(/^read\(path, limit\?\) \[\[SCHEMA:\w+\]\]$/)],
    max_tokens: 5,
  });
  expect(withType("number")).not.toBe(withType("string"));
});
