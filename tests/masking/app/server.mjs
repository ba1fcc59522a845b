import fs from "node:fs";
import http from "node:http";

const PAGE = `<!doctype html><h1>Sign in</h1><label>Your code <input type=password id=code></label>
<a id=show onclick="code.type = 'text'">Show</a><button id=go>Go</button><p role=status id=shown></p>
<script>go.onclick = async () => {
  const headers = { authorization: "Bearer " + localStorage.getItem("pass-card") };
  await fetch("/login", { method: "POST", headers, body: new URLSearchParams({ c: code.value }) });
  shown.textContent = [code.value, localStorage.getItem("pass-card"), document.cookie].join(" ");
};</script>`;

http
  .createServer((request, response) => {
    if (request.url === "/hang-up") return request.socket.destroy();
    if (request.url === "/wait") return fs.writeFileSync("waiting.log", "");
    if (request.url === "/token")
      return response.writeHead(200, { "content-type": "application/json" }).end(`{"accessToken":"${"canary"}-body-10"}`);
    if (request.url === "/login") response.setHeader("set-cookie", `sid=${"canary"}-cookie-1; Path=/`);
    response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  })
  .listen(process.env.APP_PORT, "127.0.0.1");
