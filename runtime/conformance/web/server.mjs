// Answers as each address tells it to, on two origins of this machine: PORT and the port after it.

import { createServer } from "node:http";
import { gzipSync } from "node:zlib";

import { WebSocketServer } from "ws";

/** What each case has put here, by path, and the requests that came since. */
let files = {};
let log = [];
const streams = new Set();

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const sent = Buffer.concat(await request.toArray()).toString();
  const { method, headers } = request;
  if (pathname === "/@files") [files, log] = [JSON.parse(sent), []];
  else if (pathname === "/@push") for (const stream of streams) stream.write(sent);
  if (pathname.startsWith("/@")) return response.end(JSON.stringify(log));

  if (pathname !== "/favicon.ico") log.push({ method, path: pathname, headers, body: sent });
  const found = files[`${method} ${pathname}`] ?? files[pathname] ?? { status: 404 };
  const {
    status = 200,
    body = "",
    delay = 0,
    ...file
  } = typeof found === "string" ? { body: found } : found;
  const type = { js: "text/javascript", css: "text/css", json: "application/json" }[
    pathname.split(".")[1]
  ];
  await new Promise((resolve) => setTimeout(resolve, Number(searchParams.get("delay") ?? delay)));
  if (file.headers?.etag && file.headers.etag === headers["if-none-match"])
    return response.writeHead(304, file.headers).end();
  response.writeHead(status, {
    "content-type": type ?? "text/html; charset=utf-8",
    ...file.headers,
  });
  if (!file.stream) {
    const bytes = Buffer.from(body, file.encoding);
    return response.end(file.headers?.["content-encoding"] ? gzipSync(bytes) : bytes);
  }
  response.write(body);
  streams.add(response.on("close", () => streams.delete(response)));
}

for (const port of [Number(process.env.PORT) + 1, Number(process.env.PORT)]) {
  const server = createServer(answer).listen(port, "127.0.0.1");
  new WebSocketServer({ server }).on("connection", (socket, { headers }) => {
    socket.send(`cookie: ${headers.cookie}`);
    socket.on("message", (data, binary) => {
      if (String(data) === "bye") socket.close(4000, "done");
      else if (String(data) === "later") setTimeout(() => socket.send("news"), 200);
      else socket.send(data, { binary });
    });
  });
}
