/** Applies the changes that a reply proposes, as one commit. */

import fs from "node:fs";
import path from "node:path";

import { updateMessage } from "@/db/queries";
import type { Message } from "@/ipc/types";
import { changesOf, type Tag } from "@/lib/response_tags";

import { resolveInApp, writeAppFile } from "./app_files";
import { commitAll } from "./git";

function pathsOf({ name, attributes }: Tag): string[] {
  const paths = name === "rename" ? [attributes.from, attributes.to] : [attributes.path];
  if (!paths.every(Boolean)) throw new Error(`A <dyad-${name}> tag lacks a path`);
  return paths;
}

/** Gives the commit, or null when the reply changed nothing. */
export function applyResponse(appPath: string, message: Pick<Message, "id" | "content">): string | null {
  const changes = changesOf(message.content);
  // One bad path refuses the whole reply, before anything is touched.
  for (const file of changes.flatMap(pathsOf)) resolveInApp(appPath, file);

  // In this order, a reply can free a name and use it again.
  const [deletes, renames, writes] = ["delete", "rename", "write"].map((name) =>
    changes.filter((tag) => tag.name === name),
  );
  for (const { attributes } of deletes) {
    fs.rmSync(resolveInApp(appPath, attributes.path), { recursive: true, force: true });
  }
  for (const { attributes } of renames) {
    const destination = resolveInApp(appPath, attributes.to);
    fs.mkdirSync(path.dirname(destination), { recursive: true });
    fs.renameSync(resolveInApp(appPath, attributes.from), destination);
  }
  for (const { attributes, body } of writes) writeAppFile(appPath, attributes.path, `${body}\n`);

  const subject = `wrote ${writes.length}, renamed ${renames.length}, deleted ${deletes.length} file(s)`;
  const commitHash = changes.length > 0 ? commitAll(appPath, subject) : null;
  updateMessage(message.id, { approvalState: "approved", commitHash });
  return commitHash;
}
