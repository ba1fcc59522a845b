// A Playwright config that never loads. It waits for a child, whose environment wrapper.py reads before it
// ends that child: a file would leave every secret of the shell on the disk.

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");

if (require.main === module) {
  const { events } = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));
  fs.appendFileSync(events, `${JSON.stringify({ pid: process.pid })}\n`);
  setInterval(() => {}, 60_000);
} else {
  spawnSync(process.execPath, [__filename], { stdio: "ignore" });
  process.exit(0);
}
