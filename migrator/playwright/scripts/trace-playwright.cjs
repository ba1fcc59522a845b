// Preloaded into Playwright's processes. In a worker it traces each test into a file of its own.
// It wraps the public API. The few internals that it needs are named where they are used.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const secrets = require("./secrets.cjs");
const { createTimeline } = require("./timeline.cjs");
const { createViews } = require("./trace-pages.cjs");
const { ACTIONS, LISTENING, SETTINGS, WAITS, createTracer, describe, describeEmulated, newTrace } = require("./tracer.cjs");

/** @type {import("./run-originals.cjs").Job & {trial?: object, engine?: string}} The last two: web apps only. */
const job = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));
const [, entry = ""] = process.argv;
const isWorker = !!process.send && /[\\/]lib[\\/](common[\\/]process|worker[\\/]workerProcessEntry)\.js$/.test(entry);
const lib = path.join(entry, "../..");

// The emulator never pauses here, as under `exec`. Otherwise a test that races its page would be proven.
const isPatient = job.patient && job.engine !== "emulator";
const REST_MS = 300;
// A route may delay a script forever.
const CODE_MS = 5000;
// A page that shows a dialog answers nothing.
const LOOK_MS = 1000;
const READS =
  /^(is(Visible|Hidden|Enabled|Disabled|Checked)|count|all\w*|textContent|inner\w+|inputValue|getAttribute|evaluate\w*|\$\$?(eval)?)$/;
const LOOPBACK_ONLY =
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.*, EXCLUDE ::1, EXCLUDE 0.0.0.0";

/** @type {any} */
let playwright;
/** @type {{info: any, trace: import("./tracer.cjs").Trace, reached?: boolean, cutOff?: string[], overhead?: number} | undefined} */
let current;
const kinds = new Map();
const contexts = new Set();
/** The requests for scripts that are under way, and when the last one ended. */
const loading = new Set();
let loadedAt = 0;
/** @type {Function} */
let evaluateAll;

function currentTest() {
  try {
    const info = require(path.join(lib, "index.js")).test.info();
    // Before 1.50 no flag stops baselines being written. Matchers read this setting, and the tracer runs before each.
    info.config.updateSnapshots = "none";
    if (current?.info !== info) {
      current = { info, trace: newTrace() };
      secrets.tellOfVariables();
      secrets.tellOfOptions(info.project.use);
    }
    return current;
  } catch {
    return undefined;
  }
}

function save() {
  if (!current) return;
  const { info, ...rest } = current;
  fs.writeFileSync(path.join(job.traces, `${info.testId}-${info.retry}`), JSON.stringify(rest));
}

/** Lets run-originals.cjs tell a failure from a failure to start. @type {(fact: string, value?: unknown) => void} */
function note(fact, value = true) {
  const test = currentTest();
  if (!test || String(Reflect.get(test, fact)) === String(value)) return;
  Reflect.set(test, fact, value);
  save();
}

async function rest() {
  const info = isPatient && currentTest()?.info;
  if (!info) return;
  const end = Date.now() + CODE_MS;
  // The migrated test waits for the page's code too, so it never sees a page before hydration.
  do {
    if (info.timeout) info.setTimeout(info.timeout + REST_MS);
    await sleep(REST_MS);
  } while ((loading.size || Date.now() - loadedAt < REST_MS) && Date.now() < end);
  loading.clear();
}

/** @type {(locator: any, query?: unknown, inPage?: Function) => Promise<any>} */
const look = (locator, query, inPage = describe) =>
  Promise.race([
    evaluateAll.call(locator, inPage, query).catch(() => {}),
    sleep(LOOK_MS, undefined, { ref: false }),
  ]);

/** @param {Iterable<any>} open Contexts. */
async function lookForSecrets(open) {
  const frames = [...open].flatMap((context) => context.pages()).flatMap((page) => page.frames());
  const inputs = frames.map((frame) => frame.locator("input"));
  const looks = inputs.map((locator) => look(locator, undefined, secrets.secretsInPage));
  for (const found of await Promise.all(looks)) secrets.tell(found ?? []);
}

/** @type {any} The emulator, if this worker has one, reports to its `tracer` and adds `kindOf` and `inspect`. */
const emulator = {};

/** Before 1.40 a locator may print its raw selector. @param {any} locator */
function nameOf(locator) {
  const selector = String(emulator.kindOf?.(locator) ? locator.selector : locator._selector);
  // A described locator prints its description, which the emulator does not keep.
  if (selector.includes("internal:describe")) return undefined;
  return Number(require(path.join(lib, "../package.json")).version.split(".")[1]) < 40 ? selector : String(locator);
}

const views =
  job.trial &&
  createViews({ emulator, currentTest, look, rest, kindOf, lingers: job.patient && !isPatient });

/** @param {any} value */
function kindOf(value) {
  return Object(value) === value ? (emulator.kindOf?.(value) ?? kinds.get(Object.getPrototypeOf(value))) : undefined;
}

const tracer = createTracer({
  root: job.root,
  foreign: [],
  running() {
    const test = currentTest();
    // Nothing public says which hook or fixture is running. `_running` came with 1.43.
    const { _running, _runnable, _fixture } = test?.info._timeoutManager ?? {};
    const { type, fixture } = _running?.runnable ?? { ..._runnable, fixture: _fixture };
    if (!test || (type === "beforeAll" && !job.trial) || type === "afterAll") return undefined;
    return {
      trace: test.trace,
      file: specOf(test.info),
      fixture: !!fixture && (fixture.phase === "setup" || !!fixture.slot),
      hook: type === "beforeAll" || undefined,
    };
  },
  kindOf,
  nameOf,
  async look(locator, query, take) {
    take((emulator.kindOf?.(locator) ? describeEmulated(locator, query) : await look(locator, query)) ?? {});
  },
  async lookAhead(locator, query, take) {
    // The emulator reports the element itself, through `reached`.
    if (emulator.kindOf?.(locator)) return;
    await rest();
    const seen = await look(locator, query);
    if (seen && "element" in seen) return take(seen);
    // Waiting for the element here would lengthen the action's time limit, so the two wait side by side.
    const inPage = new Function("element", "query", `return (${describe})([element], query)`);
    let isLate = false;
    locator.evaluate(inPage, query, { timeout: 5000 }).then(
      (/** @type {object} */ late) => isLate || take(late),
      () => {},
    );
    return () => (isLate = true);
  },
  rest,
  views,
  timeline: job.trial && createTimeline(currentTest),
  typed: () => lookForSecrets(contexts),
});

/** The file that Playwright loaded, which need not be the one that declares the test. @param {any} info */
const specOf = (info) => path.resolve(info.config.rootDir, info.titlePath[0]);

/** @type {(owner: any, name: string, around: (call: (args: any[]) => any, args: any[], self: any) => any) => void} */
function wrap(owner, name, around) {
  const method = owner[name];
  if (typeof method !== "function") return;
  owner[name] = function (/** @type {any[]} */ ...args) {
    return around((given) => method.apply(this, given), args, this);
  };
}

/** Traces every instance of the object's class. @type {(object: any, kind?: string) => boolean} */
function traceClass(object, kind) {
  const prototype = object && Object.getPrototypeOf(object);
  if (!prototype || kinds.has(prototype)) return false;
  kinds.set(prototype, kind);
  if (kind === "locator") evaluateAll = prototype.evaluateAll;
  for (const name of [...ACTIONS, ...LISTENING, ...SETTINGS, ...WAITS])
    wrap(prototype, name, (call, args, self) => tracer.call(self, name, args, call));
  const reads =
    isPatient && kind
      ? Object.getOwnPropertyNames(prototype).filter((name) => READS.test(name))
      : [];
  for (const name of reads) wrap(prototype, name, (call, args) => rest().then(() => call(args)));
  for (const name of ["$", "$$", "waitForSelector", "elementHandle", "elementHandles"])
    wrap(prototype, name, (call, args) =>
      call(args).then(
        (/** @type {any} */ found) =>
          (
            traceClass([found].flat()[0]), found
          ),
      ),
    );
  return true;
}

/** @param {any} page */
function adoptPage(page) {
  note("opened");
  page.on("pageerror", (/** @type {Error} */ error) => tracer.event("pageerror", error));
  if (!traceClass(page, "page")) return;
  traceClass(page.locator("html"), "locator");
  traceClass(page.keyboard);
  traceClass(page.mouse);
  // With no one to resume it, a pause would last for ever.
  wrap(Object.getPrototypeOf(page), "pause", async () => {});
  if (views) wrap(Object.getPrototypeOf(page), "close", (call, args) => views.closing(() => call(args)));
}

/** @param {any} context */
function adoptContext(context) {
  context.on("page", adoptPage);
  context.pages().forEach(adoptPage);
  context.on("request", (/** @type {any} */ request) => tracer.event("request", request));
  context.on("request", (/** @type {any} */ request) => {
    if (request.resourceType() === "script") loading.add(request);
  });
  for (const end of ["requestfinished", "requestfailed"])
    context.on(end, (/** @type {any} */ request) => {
      if (loading.delete(request)) loadedAt = Date.now();
    });
  context.on("response", (/** @type {any} */ response) => {
    if (!current?.reached) note("reached");
    tracer.event("response", response);
  });
  context.on("requestfailed", (/** @type {any} */ request) => {
    const isCutOff = job.loopbackOnly && /NAME_NOT_RESOLVED/.test(request.failure()?.errorText);
    // A missing font or image does not fail a test.
    if (isCutOff && !/^(font|image|media|stylesheet|ping|manifest)$/.test(request.resourceType()))
      note("cutOff", [...new Set([...(currentTest()?.cutOff ?? []), new URL(request.url()).hostname])]);
  });
  watchForSecrets(context);
  if (!traceClass(context)) return context;
  const prototype = Object.getPrototypeOf(context);
  wrap(prototype, "close", async (call, args, self) => {
    await rest();
    await lookForSecrets([self]);
    secrets.tellOfVariables();
    return views ? views.closing(() => call(args)) : call(args);
  });
  wrap(prototype, "storageState", (call, args) => (note("savesState"), call(args)));
  wrap(prototype, "addCookies", (call, args) => {
    secrets.tell([["storageState", JSON.stringify(args[0])]]);
    return call(args);
  });
  return context;
}

/** @param {any} context */
function watchForSecrets(context) {
  contexts.add(context);
  context.on("close", () => contexts.delete(context));
  // Nothing public gives the options that `test.use` has set.
  secrets.tellOfOptions(context._options);
  context.on("request", (/** @type {any} */ request) => secrets.tell(Object.entries(request.headers())));
  context.on("response", (/** @type {any} */ response) => {
    if (!/^(document|xhr|fetch)$/.test(response.request().resourceType())) return;
    response.headerValues("set-cookie").then(
      (/** @type {string[]} */ cookies) => secrets.tell([["set-cookie", cookies]]),
      () => {},
    );
    if (response.request().method() === "POST" && /json/.test(response.headers()["content-type"]))
      response.text().then(secrets.tellOfBody, () => {});
  });
}

/** @param {any} browser */
function adoptBrowser(browser) {
  const prototype = Object.getPrototypeOf(browser);
  if (kinds.has(prototype)) return;
  kinds.set(prototype, undefined);
  wrap(prototype, "newContext", (call, args) => call(args).then(adoptContext));
}

/** @type {(owner: any, name: string, adopt: (launched: any) => void) => void} */
function traceLaunch(owner, name, adopt) {
  wrap(Object.getPrototypeOf(owner), name, async (call, args, self) => {
    const isConfigured = self === playwright.chromium && name === "launch" && !args.length;
    if (job.loopbackOnly && name.startsWith("launch") && self === playwright.chromium) {
      // The config's options are defaults, which older versions keep on the browser type.
      const defaults = self._playwright?._defaultLaunchOptions ?? self._defaultLaunchOptions;
      const at = name === "launch" ? 0 : 1;
      const given = args[at]?.args ?? defaults?.args ?? [];
      args = [...args.slice(0, at), { ...args[at], args: [LOOPBACK_ONLY, ...given] }];
    }
    const launched = await call(args).catch((/** @type {unknown} */ error) => {
      if (self !== playwright.firefox && self !== playwright.webkit) note("launchFailed");
      if (isConfigured) note("hasNoBrowser");
      throw error;
    });
    adopt(launched);
    return launched;
  });
}

/** @type {(start: (subject: any) => any, subject: any, path: string[], polls: boolean) => any} */
function tracedMatchers(start, subject, path, polls) {
  const reach = (/** @type {any} */ value) =>
    path.reduce((matchers, key) => matchers[key], start(value));
  return new Proxy(reach(subject), {
    get(matchers, name) {
      if (typeof name !== "string" || name === "then") return Reflect.get(matchers, name);
      if (/^(not|resolves|rejects)$/.test(name))
        return tracedMatchers(start, subject, [...path, name], polls);
      const matcher = { name: name.replace(/ \(emulator\)$/, ""), isNot: path.includes("not"), polls };
      return (/** @type {any[]} */ ...args) =>
        tracer.assertion(matcher, subject, args, (value) => reach(value)[name](...args));
    },
  });
}

/** @type {(expect: any, polls?: boolean) => any} */
const tracedExpect = (expect, polls = false) =>
  expect &&
  new Proxy(expect, {
    apply: (target, _self, [subject, ...rest]) =>
      tracedMatchers((value) => target(value, ...rest), subject, [], polls),
    get(target, name) {
      const member = Reflect.get(target, name);
      if (name === "soft" || name === "poll") return tracedExpect(member, name === "poll");
      const makesAnother = name === "configure" || name === "extend";
      return makesAnother
        ? (/** @type {unknown[]} */ ...args) => tracedExpect(member(...args))
        : member;
    },
  });

function traceWorker() {
  // A process that a test forks is not traced, and may lack our variables.
  process.execArgv = process.execArgv.filter((flag) => flag !== `--require=${__filename}`);
  emulator.tracer = secrets.listeningTo(tracer);
  Reflect.set(globalThis, Symbol.for("migrate.tracer"), emulator);
  secrets.watchRequests();
  // The reporter reads the file when the test ends.
  wrap(process, "send", (call, args) => {
    const { method, params } = args[0]?.params ?? {};
    if (method === "testEnd" && params.testId === current?.info.testId) save();
    return call(args);
  });
  // Every `expect` and `test.expect` comes from this module, whose exports cannot be assigned to.
  const file = path.join(lib, "matchers/expect.js");
  if (!fs.existsSync(file)) return;
  const exported = require(file);
  /** @type {any} */ (require.cache[file]).exports = {
    ...exported,
    expect: tracedExpect(exported.expect),
    mergeExpects: (/** @type {unknown[]} */ ...all) => tracedExpect(exported.mergeExpects(...all)),
  };
  // Not `playwright/test`: loaded before its ES module loader is ready, 1.40 waits for ever.
  playwright = createRequire(entry)("playwright-core");
  for (const name of ["launch", "connect", "connectOverCDP"])
    traceLaunch(playwright.chromium, name, adoptBrowser);
  traceLaunch(playwright.chromium, "launchPersistentContext", adoptContext);
  traceLaunch(playwright._electron, "launch", (app) => adoptContext(app.context()));
}

if (isWorker) traceWorker();
else secrets.watchProcesses();
