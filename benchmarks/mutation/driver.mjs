// Runs the file that each line of stdin names. One vitest serves them all, so code is transformed once.
import path from "node:path";
import { createInterface } from "node:readline";

process.env.TEST = process.env.VITEST = "true";
process.env.NODE_ENV ??= "test";

const { createVitest } = await import("vitest/node");
const vitest = await createVitest("test", { watch: false, cache: false, silent: true, reporters: [{}] });
for (const { config } of vitest.projects) config.runner = path.join(import.meta.dirname, "runner.mjs");
const specifications = await vitest.globTestSpecifications();

for await (const line of createInterface({ input: process.stdin })) {
  const { file, records } = JSON.parse(line);
  vitest.config.snapshotOptions.updateSnapshot = records ? "new" : "none";
  const specification = specifications.find(({ moduleId }) => moduleId === path.resolve(file));
  if (!specification) throw new Error(`The vitest config does not include ${file}`);
  await vitest.runTestSpecifications([specification]);
}
process.exit(0);
