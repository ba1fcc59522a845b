const { createReadStream } = require("node:fs");
const { createServer } = require("node:http");

createServer((_request, response) => {
  response.setHeader("content-type", "text/html");
  createReadStream(`${__dirname}/index.html`).pipe(response);
}).listen(Number(process.argv[2]), "localhost");
