// Collects what loopback-only.cjs refuses in a test's process, and in the threads and processes that it starts.
const fs = require("node:fs");
const { threadId } = require("node:worker_threads");

/** @typedef {{host: string, variables: string[]}} Line */

/** The names of the variables whose values contain a host. @param {string} host */
function variablesNaming(host) {
  const names = (/** @type {string} */ value) =>
    value
      .toLowerCase()
      .split(/[^\w.-]+/)
      .includes(host) || value.includes(`[${host}]`);
  return Object.keys(process.env).filter((name) => names(process.env[name] ?? ""));
}

/** @param {string} refused */
function record(refused) {
  const file = process.env.MIGRATE_REFUSALS;
  const host = refused.toLowerCase().replace(/\.$/, "");
  try {
    if (file)
      fs.appendFileSync(file, `${JSON.stringify({ host, variables: variablesNaming(host), at: Date.now() })}\n`);
  } catch {
    // A process has outlived the run, and its folder.
  }
}

/**
 * Starts one test file's list. Call the result as a test starts, and the function that it returns as the test ends.
 * @param {string} stem Of a scratch file.
 * @param {NodeJS.ProcessEnv} inherited The variables that no test has set.
 */
function collect(stem, inherited) {
  const file = (process.env.MIGRATE_REFUSALS = `${stem}.refused-${process.pid}-${threadId}`);
  fs.writeFileSync(file, "");
  /** @returns {Line[]} */
  const read = () =>
    fs
      .readFileSync(file, "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  /** @type {Set<number>} */
  const ofEarlierTests = new Set();

  return () => {
    const start = read().length;
    return () => {
      const found = read().map(({ host, variables }, at) => {
        // An earlier test's blocked request may still affect the app. A file's set-up counts for every test.
        const earlier = ofEarlierTests.has(at);
        if (at >= start) ofEarlierTests.add(at);
        const now = variablesNaming(host).filter((name) => process.env[name] !== inherited[name]);
        const then = earlier
          ? []
          : variables.filter((name) => !inherited[name]?.toLowerCase().includes(host));
        return JSON.stringify({ host, variable: [...then, ...now][0] ?? "", earlier });
      });
      return [...new Set(found)].map((line) => JSON.parse(line));
    };
  };
}

module.exports = { collect, record };
