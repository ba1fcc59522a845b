// A Playwright config that reports its environment, and waits until the report has been emptied. See wrapper.py.

const fs = require("node:fs");

const { MIGRATE_JOB = "", MIGRATE_RUN_ID: _, ...variables } = process.env;
const { events } = JSON.parse(fs.readFileSync(MIGRATE_JOB, "utf8"));

fs.appendFileSync(events, `${JSON.stringify(variables)}\n`);
const nap = new Int32Array(new SharedArrayBuffer(4));
while (fs.statSync(events).size) Atomics.wait(nap, 0, 0, 50);
process.exit(0);
