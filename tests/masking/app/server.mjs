import http from "node:http";
import { PAGE } from "./page.mjs";

http
  .createServer((request, response) => {
    if (request.url === "/hang-up") return request.socket.destroy();
    if (request.url === "/token")
      return response.writeHead(200, { "content-type": "application/json" }).end(`{"accessToken":"${"canary"}-body-10"}`);
    if (request.url === "/login") response.setHeader("set-cookie", `sid=${"canary"}-cookie-1; Path=/`);
    response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  })
  .listen(process.env.APP_PORT, "127.0.0.1");
