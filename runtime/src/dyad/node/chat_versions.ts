/** The version pane, through the handlers that it calls. */
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke } from "./chat_ipc";
import { versionsOf } from "./chat_turns";

/** Commit ids, from version 1 on. */
export async function listVersions(harness: ChatFlowHarness): Promise<string[]> {
  return (await versionsOf(harness, harness)).reverse();
}

async function commitOfVersion(harness: ChatFlowHarness, version: number): Promise<string> {
  const commit = (await listVersions(harness))[version - 1];
  if (!commit) throw new Error(`There is no version ${version}`);
  return commit;
}

export async function checkOutVersion(harness: ChatFlowHarness, version: number): Promise<void> {
  const versionId = await commitOfVersion(harness, version);
  await invoke(harness, "checkout-version", { appId: harness.appId, versionId });
}

export async function restoreVersion(harness: ChatFlowHarness, version: number): Promise<void> {
  const previousVersionId = await commitOfVersion(harness, version);
  await invoke(harness, "revert-version", { appId: harness.appId, previousVersionId });
}
