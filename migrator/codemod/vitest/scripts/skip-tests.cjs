// Leaves tests out of a vitest run, by file and titles. vitest's own filter takes one joined name for all
// files, and each version joins it in its own way.
const fs = require("node:fs");
const path = require("node:path");

/** @type {{root: string, skip: [file: string, titles: string[]][]}} */
const { root, skip } = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));

/** @type {(file: string, titles: string[]) => string} */
const keyOf = (file, titles) => JSON.stringify([path.resolve(root, file), ...titles]);
const keys = new Set(skip.map(([file, titles]) => keyOf(file, titles)));

/** @type {(file: string, titles: string[]) => boolean} */
const isLeftOut = (file, titles) => keys.has(keyOf(file, titles));

/** As with `it.skip`, a block that has no test left runs no hook. @type {(suite: any, titles: string[]) => void} */
function switchOffIn(suite, titles) {
  for (const task of suite.tasks) {
    const own = [...titles, task.name];
    if (task.tasks) switchOffIn(task, own);
    const isOff = task.tasks
      ? task.tasks.every((/** @type {any} */ each) => each.mode !== "run")
      : isLeftOut(task.file.filepath, own);
    if (isOff) task.mode = "skip";
  }
}

/** For a set-up file. @param {typeof import("vitest")} vitest */
function switchOff({ beforeAll }) {
  if (!keys.size) return;
  // The file is the hook's only argument until vitest 4.1, and then its second.
  beforeAll(function () {
    switchOffIn([...arguments].at(-1), []);
  });
}

module.exports = { isLeftOut, switchOff };
