// A Playwright reporter for `--list`. The JSON reporter leaves out each project's options and dependencies.
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

/** @typedef {import("@playwright/test/reporter").Suite} Suite */

/** @param {unknown} value */
function stable(value) {
  const options = { depth: null, sorted: true, maxArrayLength: null, maxStringLength: null };
  return typeof value === "function" ? String(value) : require("node:util").inspect(value, options);
}

/** @param {Suite | undefined} suite @returns {Suite[]} From the file down. */
function lineage(suite) {
  return suite && suite.parent?.parent ? [...lineage(suite.parent), suite] : [];
}

/** Hooks and `test.use` have no public API. Without these fields, the listing only says less. @param {any} suite */
function surroundings(suite) {
  return [...(suite._hooks ?? []), ...(suite._modifiers ?? []), ...(suite._use ?? [])].map(
    (each) => `${each.type ?? "use"} of ${path.basename(each.location.file)}`,
  );
}

/** @param {object} values */
function asTexts(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, stable(value)]));
}

/** Options are only compared, and may contain passwords. listed_tests.py knows the defaults of these few. */
const IN_CLEAR = new Set(["viewport", "isMobile", "hasTouch"]);
const SALT = crypto.randomBytes(16);

/** @param {Record<string, string>} texts */
function digested(texts) {
  const digest = (/** @type {string} */ text) => crypto.createHmac("sha256", SALT).update(text).digest("hex");
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, IN_CLEAR.has(key) ? text : digest(text)]));
}

/** What besides `use` can change a test's outcome. @param {any} project @param {Suite} root */
function settingsOf(project, root) {
  /** @type {any} */
  const suite = root.suites.find((each) => each.project() === project);
  // These have no public API either.
  const { expect, snapshotPathTemplate, ignoreSnapshots } = suite?._fullProject ?? {};
  const { timeout, repeatEach, snapshotDir, testDir } = project;
  return asTexts({
    dependencies: [...project.dependencies].sort(),
    timeout,
    repeatEach,
    expect,
    snapshotPathTemplate,
    ignoreSnapshots,
    snapshotDir: snapshotDir === testDir ? undefined : snapshotDir,
  });
}

module.exports = class {
  /** @type {{ projects: object[], tests: object[], errors: object[] }} */
  listing = { projects: [], tests: [], errors: [] };

  /** @param {import("@playwright/test/reporter").FullConfig} config @param {Suite} root */
  onBegin(config, root) {
    this.listing.projects = config.projects.map((project) => {
      const { name, use, dependencies, teardown } = project;
      const browser = use.channel ?? use.browserName ?? use.defaultBrowserType ?? "chromium";
      const settings = settingsOf(project, root);
      return { name, browser, options: digested(asTexts(use)), dependencies, teardown, settings };
    });
    this.listing.tests = root.allTests().flatMap((test) => {
      const suites = lineage(test.parent);
      const [file, ...blocks] = suites;
      const listed = {
        spec: path.resolve(config.rootDir, file.title),
        titles: [...blocks.map((block) => block.title).filter(Boolean), test.title],
        project: config.projects.findIndex((project) => project === test.parent.project()),
        file: test.location.file,
        line: test.location.line,
        id: test.id,
        expected: test.expectedStatus,
        surroundings: [
          ...suites.flatMap(surroundings),
          ...(test.tags ?? []),
          `timeout ${test.timeout}`,
          `retries ${test.retries}`,
        ],
      };
      return test.repeatEachIndex ? [] : [listed];
    });
  }

  /** @param {import("@playwright/test/reporter").TestError} error */
  onError({ message, value, location }) {
    this.listing.errors.push({ message: message ?? value ?? "", file: location?.file, line: location?.line });
  }

  onEnd() {
    fs.writeFileSync(String(process.env.MIGRATE_LISTING), JSON.stringify(this.listing));
  }
};
