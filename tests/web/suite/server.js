const { createHash } = require("node:crypto");
const http = require("node:http");

const PAGE = `<!doctype html><title>Shop</title><h1>Shop</h1>
<label>Name <input></label><label><input type="checkbox"> Gift</label>
<button onclick="document.querySelector('output').textContent = 'Hello ' + document.querySelector('input').value">Greet</button>
<output data-testid="greeting"></output>
<form method="post"><button>Save</button></form>`;

http
  .createServer((request, response) => {
    response.setHeader("content-type", "text/html");
    response.end(request.method === "POST" ? "<h1>Saved</h1>" : PAGE);
  })
  .on("upgrade", ({ headers }, socket) => {
    const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    socket.on("error", () => {}).resume();
    socket.write(
      `HTTP/1.1 101\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
    );
  })
  .listen(process.env.PORT, "127.0.0.1", () => process.send?.("listening"));
