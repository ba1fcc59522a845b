// Overrides the text of some files for one process, so that a change can be tried without writing it.
// Node's and Playwright's loaders both read modules through fs.readFileSync.
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const { readFileSync } = fs;
/** @type {Record<string, string | null>} By absolute path; null for a deleted file. */
const texts = JSON.parse(readFileSync(String(process.env.MIGRATE_OVERLAY), "utf8"));

/** @param {any} file @param {any} [options] @returns {any} */
fs.readFileSync = (file, options) => {
  const name = path.resolve(file instanceof URL ? fileURLToPath(file) : String(file));
  const text = texts[name];
  if (text === undefined) return readFileSync(file, options);
  if (text === null) throw Object.assign(new Error(`Cannot find ${name}`), { code: "ENOENT" });
  const encoding = typeof options === "string" ? options : options?.encoding;
  return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
};
require("node:module").syncBuiltinESMExports();
