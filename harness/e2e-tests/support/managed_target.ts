import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export interface ManagedTarget {
  url: string;
  home: string;
  stop(): Promise<void>;
}

/** Starts the target in its own process, with a temporary home and a free loopback port. */
export async function startManagedTarget(): Promise<ManagedTarget> {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "chat-e2e-home-"));
  const child = fork(path.join(import.meta.dirname, "target.ts"), {
    cwd: path.join(import.meta.dirname, "../.."),
    execArgv: ["--import", "tsx"],
    env: { ...process.env, HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: home, PORT: "0" },
  });
  const exited = once(child, "exit").finally(() => fs.rmSync(home, { recursive: true, force: true }));
  const [url] = await Promise.race([once(child, "message"), exited]);
  if (typeof url !== "string") throw new Error("The app ended before it was ready; its output is above.");
  return {
    url,
    home,
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
