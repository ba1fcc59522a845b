// Serves the build. With GALLERY_BUGS=1 each page has `window.BUG` set, which switches its bug on.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css" };
const flag = `<script>window.BUG = ${process.env.GALLERY_BUGS === "1"};</script>`;

createServer(async (request, response) => {
  try {
    const { pathname } = new URL(request.url, "http://localhost");
    const kind = extname(pathname);
    const body = await readFile(join(import.meta.dirname, "dist", pathname));
    response.writeHead(200, { "content-type": TYPES[kind] ?? "application/octet-stream" });
    response.end(kind === ".html" ? String(body).replace("</title>", `</title>${flag}`) : body);
  } catch {
    response.writeHead(404).end();
  }
}).listen(Number(process.argv[2]), "127.0.0.1");
