/**
 * Serves the page, and the IPC handlers as `POST /ipc/<channel>`.
 * A response has one JSON line for each event that the handler sends, then one for its result.
 */

import fs from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";

import { build } from "esbuild";

import { app, handlers } from "./electron";
import { listen, type LoopbackServer } from "./loopback_server";

export type BridgeLine = { channel: string; payload: unknown } | { result?: unknown };

async function loadAssets(): Promise<Map<string, { type: string; body: string }>> {
  const renderer = path.join(app.getAppPath(), "src/renderer");
  const read = (name: string): string => fs.readFileSync(path.join(renderer, name), "utf8");
  const entryPoints = [path.join(renderer, "main.tsx")];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
  return new Map([
    ["/", { type: "text/html", body: read("index.html") }],
    ["/style.css", { type: "text/css", body: read("style.css") }],
    ["/main.js", { type: "text/javascript", body: outputFiles[0].text }],
  ]);
}

async function invoke(channel: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const handler = handlers.get(channel);
  if (!handler) throw new Error(`No handler for ${channel}`);
  const { input } = (await json(request)) as { input?: unknown };
  const write = (line: BridgeLine): void => void response.write(`${JSON.stringify(line)}\n`);
  response.setHeader("content-type", "application/x-ndjson");
  const sender = { send: (name: string, payload: unknown) => write({ channel: name, payload }) };
  write({ result: await handler({ sender }, input) });
  response.end();
}

export async function startBridge(port = 0): Promise<LoopbackServer> {
  const assets = await loadAssets();
  return listen(port, async (request, response) => {
    const url = request.url ?? "/";
    const asset = assets.get(url);
    // The handlers write files, so no other site's page may call them.
    const own = `http://127.0.0.1:${request.socket.localPort}`;
    if ((request.headers.origin ?? own) !== own) {
      response.writeHead(403).end(`Open the app at ${own}`);
    } else if (request.method === "POST" && url.startsWith("/ipc/")) {
      await invoke(url.slice("/ipc/".length), request, response);
    } else if (asset) {
      response.writeHead(200, { "content-type": `${asset.type}; charset=utf-8` }).end(asset.body);
    } else {
      response.writeHead(404).end("Not found");
    }
  });
}
