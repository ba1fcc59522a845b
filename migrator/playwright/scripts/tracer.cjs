// Records what a test does and sees. The same code traces the original and the migrated test, so
// a difference between two traces comes from the engines. run_results.py describes the format.
const { AsyncLocalStorage } = require("node:async_hooks");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

/**
 * @typedef {Record<string, any>} Step
 * @typedef {{file: string, line: number}} Frame
 * @typedef {{steps: Step[], errors: string[], requests: {text: string, answered: boolean}[]}} Trace
 * @typedef {{trace: Trace, file: string, fixture?: boolean, hook?: boolean}} Running
 * @typedef {{name: string, isNot?: boolean, polls?: boolean}} Matcher
 *
 * @typedef {object} Engine
 * @property {string} root
 * @property {string[]} foreign Folders in the project whose frames are not the test's own.
 * @property {() => Running | undefined} running
 * @property {(value: any) => "page" | "locator" | undefined} kindOf
 * @property {(locator: any) => string | undefined} nameOf
 * @property {(locator: any, query: Query, take: (seen: object) => void) => unknown} look
 * @property {(locator: any, query: Query, take: (seen: object) => void) => Promise<void | (() => void)>} [lookAhead]
 *   Reads the element before an action. It may keep trying until the function that it returns is called.
 * @property {() => unknown} [rest] Lets the page settle before it is read.
 * @property {() => void} [changed]
 * @property {import("./trace-pages.cjs").Views} [views] Records the whole page too, in a web app.
 * @property {import("./timeline.cjs").Timeline} [timeline] Records the test's waits, in a web app.
 * @property {() => unknown} typed Called after typing, in or out of a test, to look for passwords.
 *
 * @typedef {{name: string, attribute?: string, inRow: boolean}} Query
 */

const words = (/** @type {string} */ text) => new Set(text.split(/\s+/));
const ACTIONS =
  words(`click dblclick tap hover check uncheck setChecked fill clear press pressSequentially
  type insertText selectOption selectText setInputFiles focus blur dispatchEvent dragTo dragAndDrop down up
  move wheel goto reload goBack goForward waitFor waitForURL waitForSelector`);
// These change a page too, so they count as steps when snapshots of the page are compared.
const SETTINGS = words("setViewportSize emulateMedia setOffline");
// These are timed, but are not steps.
const WAITS = words("waitForTimeout waitForLoadState");
const TYPING = words("fill pressSequentially type insertText");
// These take a callback that the page may call at any time, so the callback's steps are unordered.
const LISTENING =
  words(`on once off addListener removeListener route unroute waitForEvent waitForRequest
  waitForResponse addLocatorHandler exposeFunction exposeBinding`);
// Longer values are pages and documents, of which an assertion reads a small part.
const LONGEST_VALUE = 300;

/**
 * What a step found. Playwright runs this in the page, so it must be self-contained.
 * @param {any[]} elements
 * @param {Query} query
 */
function describe(elements, { name, attribute, inRow }) {
  const textOf = (/** @type {any} */ node, /** @type {number} */ longest) => {
    const text = node?.textContent.replace(/\s+/g, " ").trim();
    return text?.length <= longest ? text : undefined;
  };
  const tagOf = (/** @type {any} */ node) => {
    const attributes = ["id", "data-testid", "name", "type", "role", "aria-label", "href"]
      .map((key) => [key, node.getAttribute(key)])
      .filter(([, value]) => value)
      // Frameworks number their ids. The attribute stays, since a random id looks numbered only in some runs.
      .map(([key, value]) => [key, key === "id" && /[^\w-]|[-_]\d|_r_/i.test(value) ? "*" : value]);
    return `<${[node.localName, ...attributes.map(([key, value]) => `${key}="${value}"`)].join(" ")}>`;
  };
  const [first] = elements;
  if (!first) return {};
  // For secrets.cjs, since a password field may change its type.
  const passwordFields = (first.ownerDocument[Symbol.for("migrate.passwordFields")] ??= new Set());
  for (const field of first.getRootNode().querySelectorAll("input[type=password]")) passwordFields.add(field);
  if (/^to(Have|Contain)Text$/.test(name)) {
    const texts = elements.map((element) => textOf(element, 200));
    return { value: texts.includes(undefined) ? undefined : texts.join(" | ") };
  }
  if (elements.length > 1) return {};
  const region = first.parentElement?.closest(
    "nav,header,footer,aside,dialog,form,[role=dialog],[role=menu]",
  );
  const element = tagOf(first) + (region ? ` in ${tagOf(region)}` : "");
  const isNamed = / (id="(?!\*")|data-testid=")/.test(tagOf(first));
  const isLeaf = first.querySelectorAll("*").length < 8 && !first.isContentEditable;
  const label = isLeaf && !isNamed ? textOf(first, 80) : undefined;
  const row = inRow
    ? textOf(first.closest("li,tr,article,[role=row],[role=listitem]") ?? first, 120)
    : undefined;
  // A development server and a build give a file different addresses, and engines spell styles differently.
  const isComparable = attribute && !/^(style|class|src|srcset)$/.test(attribute);
  const value =
    name === "toHaveValue" ? first.value : isComparable ? first.getAttribute(attribute) : undefined;
  return { element, label: row ?? label, value: typeof value === "string" ? value : undefined };
}

/** @type {(locator: any, query: Query) => object} */
function describeEmulated(locator, query) {
  try {
    return describe(locator.elements(), query);
  } catch {
    return {}; // The page has navigated, so what the step saw stays unknown.
  }
}

/**
 * Data as text, whichever realm made it. Undefined for anything else.
 * @param {unknown} data
 */
function printed(data) {
  /** @type {(key: string, value: any) => unknown} */
  const plain = (_key, value) => {
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === "Set" || tag === "Map") return [...value];
    if (/^(RegExp|BigInt|Undefined)$/.test(tag) || (tag === "Number" && !isFinite(value)))
      return String(value);
    if (Object(value) !== value || tag === "Array") return value;
    const prototype = Object.getPrototypeOf(value);
    if (tag !== "Object" || (prototype && Object.getPrototypeOf(prototype)))
      throw new TypeError("not data");
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  try {
    return JSON.stringify(data, plain);
  } catch {
    return undefined;
  }
}

/** @param {any} request */
function requestText(request) {
  const isForm = /multipart/.test(request.headers()["content-type"] ?? "");
  // Chromium does not hand out the body of a form with files.
  let body = isForm ? "" : (request.postData() ?? "");
  try {
    body = printed(JSON.parse(body)) ?? body;
  } catch {
    // Not JSON, so it is compared as it is.
  }
  // The ellipsis lets a secret that the cut goes through be masked.
  return `${request.method()} ${request.url()} ${body.replace(/(?<=^.{2000}).+/s, "…")}`.trim();
}

/** @type {(stack: string) => Frame[]} */
function framesOf(stack) {
  const lines = stack.matchAll(/^ +at (?:async )?(?:[^/\\(\n]*\()?(.+):(\d+):\d+\)?$/gm);
  return Array.from(lines, ([, file, line]) => ({ file, line: Number(line) }));
}

/** The frames of a stack that lie in the project's own files. @type {(stack: string | Frame[], root: string, foreign?: string[]) => Frame[]} */
function ownFrames(stack, root, foreign = []) {
  return (typeof stack === "string" ? framesOf(stack) : stack).flatMap(({ file: place, line }) => {
    // Vite reads the file names of a source map as Latin-1.
    const name = place.replace(/[\xc2-\xf4][\x80-\xbf]+/g, (bytes) =>
      Buffer.from(bytes, "latin1").toString(),
    );
    const full = name.startsWith("file:") ? fileURLToPath(name) : name;
    const file = path.relative(root, full).replaceAll(path.sep, "/");
    const isForeign = [__dirname, ...foreign].some((folder) =>
      path.resolve(full).startsWith(folder + path.sep),
    );
    const isOwn = path.isAbsolute(full) && !isForeign && !/^\.\.\/|(^|\/)node_modules\//.test(file);
    return isOwn ? [{ file, line }] : [];
  });
}

/** @param {Engine} engine */
function createTracer(engine) {
  /** @type {AsyncLocalStorage<{step?: Step, attempt?: Step[], aside?: boolean}>} */
  const scopes = new AsyncLocalStorage();
  const listeners = new WeakMap();
  const requests = new WeakMap();

  /** The innermost line of the test file, and the helper's line if a helper made the call. @param {string} testFile */
  function site(testFile) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 60;
    const { stack = "" } = new Error();
    Error.stackTraceLimit = stackTraceLimit;
    const frames = ownFrames(stack, engine.root, engine.foreign);
    const own = frames.find(
      ({ file }) => path.resolve(engine.root, file) === path.resolve(testFile),
    );
    const helper = frames[0] === own ? "" : `${frames[0].file}:${frames[0].line}`;
    return frames.length ? { line: own?.line ?? 0, helper } : undefined;
  }

  /** @type {(name: string, running: Running, place: {line: number, helper: string}) => ((element?: string) => void) | undefined} */
  function time(name, running, { line, helper }) {
    const own = path.relative(engine.root, running.file).replaceAll(path.sep, "/");
    const [, file = own, at = line] = /^(.+):(\d+)$/.exec(helper) ?? [];
    return engine.timeline?.begin(name, file, Number(at));
  }

  /** @type {(name: string, invoke: () => Promise<unknown>) => Promise<unknown>} */
  function timed(name, invoke) {
    const running = engine.timeline && !scopes.getStore()?.step && engine.running();
    const place = running && site(running.file);
    const end = place && time(name, running, place);
    return end ? invoke().finally(end) : invoke();
  }

  /**
   * Runs `invoke` as a step. What the engine calls meanwhile is part of that step.
   * @param {Step} fields
   * @param {(step?: Step) => any} invoke
   */
  function record(fields, invoke) {
    const { step: outer, attempt, aside } = scopes.getStore() ?? {};
    const running = outer ? undefined : engine.running();
    const place = running && site(running.file);
    if (!place) return invoke();
    /** @type {Step} */
    const step = { ...fields, ...place, aside, fixture: running.fixture, hook: running.hook, failed: true };
    // How often a retried block acts is a matter of timing. What it asserts in the end is not.
    if (step.kind !== "action" || !(attempt || aside)) (attempt ?? running.trace.steps).push(step);
    const end = step.kind !== "value" && time(step.name, running, place);
    const passed = (/** @type {unknown} */ result) => {
      step.failed = false;
      if (end) end(step.element);
      return result;
    };
    try {
      const result = scopes.run({ step, aside }, invoke, step);
      if (typeof result?.then !== "function") return passed(result);
      return Promise.resolve(result).then(passed).finally(engine.changed);
    } finally {
      engine.changed?.();
    }
  }

  /** @type {(step: Step, attribute?: string) => Query} */
  const queryOf = ({ name, target }, attribute) => ({
    name,
    attribute,
    inRow: /\.(first|last|nth)\(|>> nth=/.test(target ?? ""),
  });
  const noteOn = (/** @type {Step} */ step) => (/** @type {object} */ seen) =>
    void Object.assign(step, seen);

  /** @param {any} listener */
  function setAside(listener) {
    if (typeof listener !== "function") return listener;
    /** @type {ProxyHandler<Function>["apply"]} */
    const apply = (target, self, args) =>
      scopes.run({ aside: true }, () => Reflect.apply(target, self, args));
    const wrapped = listeners.get(listener) ?? new Proxy(listener, { apply });
    // One wrapper for each listener, so that it can be removed again.
    listeners.set(listener, wrapped).set(wrapped, wrapped);
    return wrapped;
  }

  /** Keeps the last attempt of `toPass` or `expect.poll`. @type {(step: Step, block: () => any) => () => any} */
  const retried = (step, block) => () => {
    const result = scopes.run({ attempt: (step.inner = []), aside: step.aside }, block);
    if (step.name.endsWith("toPass")) return result;
    return Promise.resolve(result).then((value) => ((step.value = short(printed(value))), value));
  };

  const short = (/** @type {string | undefined} */ text) =>
    text && text.length <= LONGEST_VALUE ? text : undefined;

  return {
    /**
     * A method of a page, a locator or a related object.
     * @type {(self: any, name: string, args: any[], invoke: (args: any[]) => any) => any}
     */
    call(self, name, args, invoke) {
      if (LISTENING.has(name)) return invoke(args.map(setAside));
      if (WAITS.has(name)) return timed(args[0] === "networkidle" ? args[0] : name, () => invoke(args));
      if (name === "close" && engine.views) return engine.views.closing(() => invoke(args));
      if (!ACTIONS.has(name) && !(engine.views && SETTINGS.has(name))) return invoke(args);
      const kind = engine.kindOf(self);
      const target = kind === "locator" ? engine.nameOf(self) : undefined;
      const result = record({ kind: "action", name, target, args: short(printed(args)) }, (step) => {
        const act = () => invoke(args);
        if (!step || !engine.lookAhead) return act();
        const isOnPage = SETTINGS.has(name) || /^(go|reload|waitForURL)/.test(name);
        const isOnElement = kind === "locator" || (kind === "page" && !isOnPage);
        const locator = isOnElement ? (kind === "page" ? self.locator(args[0]).first() : self) : undefined;
        const viewed = () => (engine.views ? engine.views.around(step, locator ?? self, act) : act());
        if (!locator || name.startsWith("waitFor")) return viewed();
        return engine.lookAhead(locator, queryOf(step), noteOn(step)).then((stop) => viewed().finally(stop));
      });
      return TYPING.has(name) ? Promise.resolve(result).finally(engine.typed) : result;
    },

    /** From an engine that knows which element its action has found. @param {unknown} element */
    reached(element) {
      const { step } = scopes.getStore() ?? {};
      if (step?.kind !== "action" || step.element) return;
      Object.assign(step, describe([element], queryOf(step)));
      engine.views?.reached(step);
    },

    /** @type {(matcher: Matcher, subject: any, args: any[], invoke: (subject: any) => any) => any} */
    assertion({ name, isNot, polls }, subject, args, invoke) {
      const on = engine.kindOf(subject);
      const isRetried = polls || name === "toPass";
      const fields = {
        kind: on ? "web" : isRetried ? "retried" : "value",
        name: isNot ? `not.${name}` : name,
        target: on === "locator" ? engine.nameOf(subject) : undefined,
        args: short(printed(args)),
        value: on || isRetried ? undefined : short(printed(subject)),
      };
      return record(fields, (step) => {
        if (!step) return invoke(subject);
        const { views } = engine;
        if (!on) {
          if (!isRetried) return (views?.glance(step), invoke(subject));
          const result = invoke(typeof subject === "function" ? retried(step, subject) : subject);
          return polls && views ? result.then(() => views.after(step)) : result;
        }
        return Promise.resolve(invoke(subject)).then(async () => {
          // These assertions pass without an element, so whether one is still there is a matter of timing.
          if (isNot || /^to(BeHidden|HaveCount)$/.test(name)) return views?.after(step, subject, args);
          await (views ? views.after(step, subject, args) : engine.rest?.());
          const attribute = name === "toHaveAttribute" ? args[0] : undefined;
          if (on === "locator") await engine.look(subject, queryOf(step, attribute), noteOn(step));
          else if (name === "toHaveURL") step.value = subject.url();
          else if (name === "toHaveTitle")
            await engine.look(
              subject.locator("head > title"),
              { name: "toHaveText", inRow: false },
              noteOn(step),
            );
        });
      });
    },

    /** An event of a page. @type {(name: string, value: any) => void} */
    event(name, value) {
      engine.timeline?.event(name, value);
      const { trace, hook } = engine.running() ?? {};
      if (!trace || hook) return;
      if (name === "pageerror") trace.errors.push(String(value?.message ?? value).split("\n")[0]);
      else if (name === "request" && !/^(GET|HEAD|OPTIONS)$/.test(value.method())) {
        requests.set(value, { text: requestText(value), answered: false });
        trace.requests.push(requests.get(value));
      } else if (name === "response" && requests.has(value.request()))
        requests.get(value.request()).answered = true;
      else return;
      engine.changed?.();
    },
  };
}

/** @returns {Trace} */
const newTrace = () => ({ steps: [], errors: [], requests: [] });

module.exports = { ACTIONS, LISTENING, SETTINGS, WAITS, createTracer, describe, describeEmulated, newTrace, ownFrames };
