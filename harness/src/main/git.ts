import { execFileSync } from "node:child_process";

import type { Version } from "@/ipc/types";

const CONFIG = [
  "user.name=Chat app",
  "user.email=chat@example.com",
  "commit.gpgsign=false",
  "core.autocrlf=false",
];

export function git(cwd: string, ...args: string[]): string {
  // Inside a git hook, GIT_DIR and its kin would point every command at another repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
  const options = CONFIG.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...options, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function head(repository: string): string {
  return git(repository, "rev-parse", "HEAD");
}

/** Commits everything. Gives the new commit, or null when nothing had changed. */
export function commitAll(repository: string, message: string): string | null {
  if (!git(repository, "status", "--porcelain")) return null;
  git(repository, "add", "--all");
  git(repository, "commit", "--message", message);
  return head(repository);
}

export function initRepository(folder: string): void {
  git(folder, "init", "--initial-branch=main", "--template=");
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "--message", "Start the app");
}

/** Newest first. */
export function listVersions(repository: string): Version[] {
  const lines = git(repository, "log", "--format=%H %s").split("\n");
  return lines.map((line) => ({ oid: line.split(" ")[0], message: line.slice(line.indexOf(" ") + 1) }));
}

/** Restores an earlier version's files in a new commit, so that no history is lost. */
export function revertTo(repository: string, oid: string): void {
  git(repository, "restore", `--source=${oid}`, "--staged", "--worktree", ".");
  commitAll(repository, "Go back to an earlier version");
}
