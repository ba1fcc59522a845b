/** The Codebase Context dialog, through the handlers that it calls. */
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke } from "./chat_ipc";

type ContextLists = Record<string, string[]>;

const CONTEXT_FIELDS = {
  manual: "contextPaths",
  "auto-include": "smartContextAutoIncludes",
  exclude: "excludePaths",
};

export async function contextPicker(harness: ChatFlowHarness) {
  const stored = await invoke<Record<string, { globPath: string }[]>>(
    harness,
    "get-context-paths",
    { appId: harness.appId },
  );
  const lists: ContextLists = {};
  for (const [list, field] of Object.entries(CONTEXT_FIELDS)) {
    lists[list] = stored[field].map((path) => path.globPath);
  }
  const settings = await invoke(harness, "get-user-settings");
  const isSmart = Boolean(settings.enableDyadPro && settings.enableProSmartFilesContextMode);
  return { lists, isSmart };
}

/** The dialog hides the auto-includes while Smart Context is off. */
async function shownLists(harness: ChatFlowHarness): Promise<ContextLists> {
  const { lists, isSmart } = await contextPicker(harness);
  return isSmart ? lists : { manual: lists.manual, exclude: lists.exclude };
}

/** A list goes by its name, or by the test id of its remove buttons. */
function listName(list: string): string {
  return list.replace("-context-files-remove-button", "");
}

export async function contextPaths(harness: ChatFlowHarness): Promise<string[]> {
  return Object.values(await shownLists(harness)).flat();
}

export async function countContextPaths(harness: ChatFlowHarness, list: string): Promise<number> {
  return (await shownLists(harness))[listName(list)]?.length ?? 0;
}

async function changeList(
  harness: ChatFlowHarness,
  list: string,
  change: (paths: string[]) => string[],
): Promise<void> {
  const { lists, isSmart } = await contextPicker(harness);
  if (list === "auto-include" && !isSmart) throw new Error("Auto-includes need Smart Context");
  lists[list] = change(lists[list]);
  const fields = Object.entries(CONTEXT_FIELDS).map(([name, field]) => [
    field,
    lists[name].map((globPath) => ({ globPath })),
  ]);
  const chatContext = Object.fromEntries(fields);
  await invoke(harness, "set-context-paths", { appId: harness.appId, chatContext });
}

export function addContextPath(
  harness: ChatFlowHarness,
  list: string,
  path: string,
): Promise<void> {
  return changeList(harness, list, (paths) =>
    path.trim() && !paths.includes(path) ? [...paths, path] : paths,
  );
}

export function removeFirstContextPath(harness: ChatFlowHarness, list: string): Promise<void> {
  return changeList(harness, listName(list), (paths) => {
    if (paths.length === 0) throw new Error(`There is no ${listName(list)} path to remove`);
    return paths.slice(1);
  });
}
