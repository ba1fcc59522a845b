const { fork } = require("node:child_process");
const { once } = require("node:events");
const { test: base } = require("../fixtures");

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern
  server: async ({}, use) => {
    const server = fork("server.js", { env: { PORT: process.env.OTHER_PORT } });
    const [message] = await Promise.race([once(server, "message"), once(server, "exit")]);
    if (message !== "listening") throw new Error("The first attempt's server still has the port");
    await use(`http://127.0.0.1:${process.env.OTHER_PORT}`);
    server.kill();
  },
});

test("loops for ever @seam", async ({ page, server }) => {
  await page.goto(server);
  test.setTimeout(2000);
  await page.evaluate(() => {
    for (;;);
  });
});
