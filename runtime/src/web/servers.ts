/**
 * Has the project's own Playwright start the app: every `webServer`, then `globalSetup`. Playwright is then
 * held in one more global set-up, before any test, and interrupted at the end, so that it also tears down.
 */

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";

import type { PlaywrightTestConfig } from "@playwright/test";

import type { Settings } from "../spa/settings";

export interface Held {
  config: PlaywrightTestConfig;
  /** The environment that Playwright's workers would get. */
  env: Record<string, string>;
}

const POLL = 50;
const SHOWN_LINES = 40;

/** It watches for our end, so that nothing is left running however that comes. */
function wrapperSource(config: string, folder: string): string {
  return `import fs from "node:fs";
import config from ${JSON.stringify(`./${path.basename(config)}`)};

const folder = ${JSON.stringify(folder)};
globalThis[Symbol.for("migrate.config")] = config;
fs.writeFileSync(folder + "/loaded", "");
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
const isWanted = () => {
  try {
    return process.kill(${process.pid}, 0) && !fs.existsSync(folder + "/stop");
  } catch {
    return false;
  }
};
const watch = setInterval(() => !isWanted() && process.emit("SIGINT") && clearInterval(watch), ${POLL});
watch.unref();
const heard = (server) => ({ ...server, stdout: "pipe", stderr: "pipe" });
const { webServer, globalSetup = [] } = config;

export default {
  ...config,
  webServer: Array.isArray(webServer) ? webServer.map(heard) : webServer && heard(webServer),
  globalSetup: [globalSetup, folder + "/hold.cjs"].flat(),
  globalTimeout: 0,
};
`;
}

/** The config and the environment hold secrets, so they go through a socket and not through a file. */
function holdSource(port: number, token: string): string {
  return `const plain = (_key, value) => (value instanceof RegExp ? { source: value.source, flags: value.flags } : value);
module.exports = () => {
  const held = { config: globalThis[Symbol.for("migrate.config")], env: process.env };
  // If we have been interrupted, no one listens, and Playwright must still live to tear down.
  const socket = require("node:net").connect(${port}, "127.0.0.1").on("error", () => {});
  socket.end("${token}" + JSON.stringify(held, plain));
  return new Promise(() => setInterval(() => {}, 60_000));
};
`;
}

/** Resolves, once the app is up, to what Playwright knows and to a function that stops it all. */
export async function startServers(
  { root, playwrightConfig, playwrightCommand = [] }: Settings & { root: string },
  env: NodeJS.ProcessEnv,
): Promise<[Held, () => Promise<void>]> {
  const config = path.join(root, playwrightConfig);
  const cli = (): string => createRequire(config).resolve("@playwright/test/cli");
  const [command = "", ...args] = playwrightCommand.length
    ? playwrightCommand
    : [process.execPath, cli(), "test"];
  const token = randomUUID();
  let held: Held | undefined;
  const receiver = createServer(async (socket) => {
    const message = await text(socket).catch(() => "");
    if (message.startsWith(token)) held = JSON.parse(message.slice(token.length));
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const { port } = receiver.address() as AddressInfo;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "migrate-servers-"));
  const inFolder = (name: string): string => path.join(folder, name);
  // Beside the config, since Playwright takes its paths from there.
  const wrapper = path.join(path.dirname(config), `.migrate-${process.pid}${path.extname(config)}`);
  const removeWrapper = (): void => fs.rmSync(wrapper, { force: true });
  fs.writeFileSync(inFolder("hold.cjs"), holdSource(port, token));
  fs.writeFileSync(wrapper, wrapperSource(config, folder));
  process.once("exit", removeWrapper);

  const options = ["--config", wrapper, "--reporter=list", "--output", inFolder("results")];
  // Detached, it outlives a kill of our process group for long enough to stop its servers.
  const child = spawn(command, [...args, ...options], {
    cwd: root,
    env,
    detached: process.platform !== "win32",
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  const hear = (said: unknown): void => void (output = (output + String(said)).slice(-20_000));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
  const lastOutput = (): string =>
    stripVTControlCharacters(output).trim().split("\n").slice(-SHOWN_LINES).join("\n");
  let hasEnded = false;
  const ended = once(child, "exit")
    .catch(hear)
    .then(() => void (hasEnded = true));
  const stop = async (): Promise<void> => {
    fs.writeFileSync(inFolder("stop"), "");
    await ended;
    // Lets the last of its output in.
    await sleep(POLL);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    fs.rmSync(folder, { recursive: true, force: true });
  };

  while (!hasEnded && !held) {
    if (fs.existsSync(inFolder("loaded"))) removeWrapper();
    await sleep(POLL);
  }
  receiver.close();
  removeWrapper();
  process.off("exit", removeWrapper);
  if (hasEnded || !held) {
    await stop();
    throw new Error(
      `The app did not start as ${playwrightConfig} says. Its last output:\n\n${lastOutput()}`,
    );
  }
  return [held, stop];
}
