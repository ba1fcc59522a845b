/** Requests and app files for snapshots, with the fixtures' unchanged text masked. */
import { expect } from "vitest";

import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { appFiles, withoutAppName } from "./chat_views";
import { maskRequest, maskTranscript, type DumpedRequest } from "./dump_masks";
import { bytesOf, filesIn, maskFixtureText } from "./fixture_apps";

type DumpOptions = NonNullable<Parameters<ChatFlowHarness["getServerDump"]>[0]>;

interface Dump {
  /** With the harness's masks, and a line for each file and each tool. */
  text: string;
  model: unknown;
  /** The paths of the files that reached the context, in order. */
  files: string[];
}

const UNMASKED = { maskModel: false, maskToolDescriptions: false };
const FILE_PATH = /<dyad-file path=\\?"([^"\\]+)/g;

/** `migrate --verify` compares this with Playwright's baseline. It is never written to the project. */
function offerToVerify(unmasked: string): void {
  if (process.env.MIGRATE_VERIFY)
    expect(unmasked).toMatchSnapshot("unmasked, for migrate --verify");
}

/** What the model was sent. `fixtures` are the folders that the test's apps were copied from. */
export function serverDump(
  harness: ChatFlowHarness,
  { fixtures, ...options }: DumpOptions & { fixtures: string[] },
): Dump {
  const unmasked = harness.getServerDump({ ...options, ...UNMASKED });
  offerToVerify(unmasked.text);
  const { text, parsed } = harness.getServerDump(options);
  const model = unmasked.parsed.body.model;
  const inMessages = Array.from(text.matchAll(FILE_PATH), (match) => match[1]);
  if (options.type !== "request") {
    return { text: maskTranscript(text, fixtures), model, files: inMessages };
  }
  const request = parsed as DumpedRequest;
  const engine = request.body.dyad_options;
  const forEngine = [
    ...(engine?.files ?? []),
    ...(engine?.versioned_files?.fileReferences ?? []),
    ...(engine?.mentioned_apps ?? []).flatMap((app) => app.files ?? []),
  ];
  const files = [...inMessages, ...forEngine.map((file) => file.path)];
  return { text: maskRequest(request, fixtures), model, files };
}

/** How the app differs from the folder that it was copied from. All other files are as they were. */
export async function appChanges(harness: ChatFlowHarness, fixture: string): Promise<string> {
  offerToVerify(await appFiles(harness));
  const written = harness.getAppFiles().flatMap(({ relativePath: file, content }) => {
    const before = bytesOf(fixture, file);
    if (before && bytesOf(harness.appDir, file)?.equals(before)) return [];
    const state = before ? "changed" : "added";
    return [`=== ${file} (${state}) ===\n${maskFixtureText(content, fixture, file)}`];
  });
  const deleted = filesIn(fixture)
    .filter((file) => !harness.appFileExists(file))
    .map((file) => `=== ${file} (deleted) ===`);
  return withoutAppName(harness, [...written, ...deleted].join("\n\n") || "(no changes)");
}
