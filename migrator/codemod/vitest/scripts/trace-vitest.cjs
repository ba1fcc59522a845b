// Traces each migrated test. The page runtime reports to the tracer that it finds here. A node test has
// no runtime, so its assertions are taken from vitest's `expect`.
const fs = require("node:fs");
const secrets = require("../../../playwright/scripts/secrets.cjs");
const refusals = require("../../../playwright/scripts/refused-hosts.cjs");
const { createTracer, describeEmulated, newTrace } = require("../../../playwright/scripts/tracer.cjs");

/** @type {{root: string, foreign: string[], events: string}} */
const { root, foreign, events } = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));

const inherited = { ...process.env };

/** @type {any} The runtime adds `kindOf` and `nameOf`. */
const shared = {};
/** @type {import("../../../playwright/scripts/tracer.cjs").Running | undefined} */
let running;

function lookForSecrets() {
  const document = shared.kindOf && Reflect.get(globalThis, "window")?.document;
  if (document) secrets.tell(secrets.secretsInPage([...document.querySelectorAll("input")]));
}

const tracer = createTracer({
  root,
  foreign: [__dirname, ...foreign],
  running: () => running,
  kindOf: (value) => shared.kindOf?.(value),
  nameOf: (locator) => shared.nameOf(locator),
  look: (locator, query, take) => take(describeEmulated(locator, query)),
  typed: lookForSecrets,
  changed: lookForSecrets,
});

shared.tracer = secrets.listeningTo(tracer);
secrets.watchRequests();

/** Returns a function that undoes this. A test file may have installed its own matchers. @param {any} chai */
function traceMatchers({ Assertion: { prototype }, util }) {
  // The snapshot matchers are compared through the baselines, and the inline ones read their caller's frame.
  const names = Object.getOwnPropertyNames(prototype).filter((name) =>
    /^to(?!.*Snapshot)[A-Z]/.test(name),
  );
  const theirs = Object.fromEntries(names.map((name) => [name, prototype[name]]));
  for (const name of names) {
    prototype[name] = function (/** @type {unknown[]} */ ...args) {
      const [subject, isNot] = ["object", "negate"].map((flag) => util.flag(this, flag));
      let result;
      shared.tracer.assertion(
        { name, isNot },
        subject,
        args,
        () => void (result = theirs[name].apply(this, args)),
      );
      return result;
    };
  }
  return () => Object.assign(prototype, theirs);
}

/** For a set-up file. @type {(vitest: typeof import("vitest"), scope: object) => void} */
module.exports = ({ beforeEach, chai }, scope) => {
  Reflect.set(scope, Symbol.for("migrate.tracer"), shared);
  const listen = refusals.collect(events, inherited);
  beforeEach(({ task, onTestFinished }) => {
    const refused = listen();
    const trace = newTrace();
    running = { trace, file: task.file.filepath };
    const restore = traceMatchers(chai);
    onTestFinished(() => {
      restore();
      secrets.tellOfVariables();
      running = undefined;
      Object.assign(task.meta, {
        refused: refused(),
        trace: JSON.parse(JSON.stringify({ ...trace, has_page: !!shared.kindOf })),
      });
    });
  });
};
