// Takes a snapshot of the page before each action and after each check, for migrator/verify/page_comparison.py.
const { setTimeout: sleep } = require("node:timers/promises");
const { checkOf, hindsight } = require("./earlier-states.cjs");
const { outline } = require("./accessibility-tree.cjs");

/**
 * @typedef {import("./tracer.cjs").Step} Step
 * @typedef {import("./earlier-states.cjs").Check} Check
 * @typedef {ReturnType<typeof outline>} Outline
 * @typedef {{indexes: Map<string, number>, pages: any[], size: number, unpaid: number}} Recorded Of one test.
 * @typedef {ReturnType<typeof createViews>} Views
 *
 * @typedef {object} Host
 * @property {any} emulator
 * @property {() => any} currentTest
 * @property {(locator: any, argument: unknown, inPage: Function) => Promise<any>} look
 * @property {() => Promise<void>} rest
 * @property {(value: any) => string | undefined} kindOf
 * @property {boolean} lingers Whether a page on the emulator gets one more snapshot, a while after its last step.
 */

// The limit, in characters, on one test's snapshots. Later steps get none.
const MOST_TEXT = 4_000_000;
// Assertions on values come in bursts, whose first few share a snapshot.
const BURST_MS = 50;
const MOST_REPEATS = 10;
const RETRY_MS = 900;
const LINGER_MS = 700;
// No snapshot before these actions: it would say nothing of what follows, or they are parts of one gesture.
const UNVIEWED = /^(goto|waitForURL|down|up|move|wheel)$/;
const outlineOfOne = new Function("element", "id", `return (${outline})([element], id)`);
const outlineAtCheck = new Function(
  "elements",
  "{ id, check }",
  `return (${outline})(elements, id, check && ((looks) => (${hindsight})(elements, check, looks)))`,
);

/** @param {Host} host */
function createViews({ emulator, currentTest, look, rest, kindOf, lingers }) {
  /** @type {WeakMap<object, Recorded>} */
  const records = new WeakMap();
  /** The snapshots in progress that no step waits for. @type {Set<Promise<unknown>>} */
  const pending = new Set();
  /** @type {any} The page of the latest step, which a keyboard or a plain value is taken to be about. */
  let page;
  /** @type {{at: number, view: Promise<unknown>, repeats: number} | undefined} */
  let burst;
  let looks = 0;

  /** @type {(test: any) => Recorded} */
  function recordOf(test) {
    const record = records.get(test) ?? { indexes: new Map(), pages: [], size: 0, unpaid: 0 };
    records.set(test, record);
    return record;
  }

  /** Each distinct line is stored once. @type {(test: any, of: any, seen: Outline) => object | undefined} */
  function viewOf(test, of, seen) {
    const record = recordOf(test);
    if (!seen || record.size > MOST_TEXT) return undefined;
    const indexOf = (/** @type {string} */ line) => {
      if (!record.indexes.has(line)) {
        record.indexes.set(line, (test.trace.lines ??= []).push(line) - 1);
        record.size += line.length;
      }
      return record.indexes.get(line);
    };
    const [lines, subject] = [seen.lines, seen.subject].map((each) => each.map(indexOf).join(" "));
    record.size += lines.length + subject.length;
    if (!record.pages.includes(of)) record.pages.push(of);
    return { ...seen, page: record.pages.indexOf(of), lines, subject };
  }

  /** Excludes our time from the test's duration and timeout. @type {(test: any, start: number) => void} */
  function refund(test, start) {
    const [record, spent] = [recordOf(test), performance.now() - start];
    test.overhead = (test.overhead ?? 0) + spent;
    if ((record.unpaid += spent) < 500 || !test.info.timeout) return;
    test.info.setTimeout(test.info.timeout + Math.round(record.unpaid));
    record.unpaid = 0;
  }

  /** Switches to the subject's page. Returns whether it is open. @type {(step: Step, subject?: any) => boolean} */
  function turnTo(step, subject) {
    if (step.aside) return false;
    const kind = kindOf(subject);
    if (kind) page = kind === "page" ? subject : subject.page();
    if (step.kind !== "value") burst = undefined;
    return !!page && !page.isClosed();
  }

  const isEmulated = () => !!emulator.kindOf?.(page);

  /** Synchronous, so the page cannot change. @type {(locator?: any, check?: Check) => object | undefined} */
  function viewOnEmulator(locator, check) {
    const [test, start] = [currentTest(), performance.now()];
    try {
      const read = (/** @type {unknown} */ document) => {
        const elements = locator?.elements() ?? [];
        return outline(elements, ++looks, check && ((earlier) => hindsight(elements, check, earlier)), document);
      };
      return viewOf(test, page, emulator.inspect(page, read));
    } catch {
      return undefined; // The page is between two documents.
    } finally {
      if (test) refund(test, start);
    }
  }

  /** @type {(locator?: any, check?: Check) => Promise<object | undefined>} */
  async function viewInBrowser(locator = page.locator("head"), check = undefined) {
    const [test, of, start] = [currentTest(), page, performance.now()];
    let seen = await look(locator, { id: ++looks, check }, outlineAtCheck);
    // Retry if the document was replaced, or the element is in a cross-origin frame. A slow failure means a dialog.
    if (!seen && performance.now() - start < RETRY_MS) seen = await look(of.locator("head"), ++looks, outline);
    return test && viewOf(test, of, seen);
  }

  /** @type {(step: Step, locator?: any, check?: Check) => Promise<void>} */
  async function waitForView(step, locator, check) {
    const [test, start] = [currentTest(), performance.now()];
    step.view = await viewInBrowser(locator, check);
    if (test) refund(test, start);
  }

  /** @type {(step: Step, subject?: any, args?: any[]) => Promise<void>} */
  async function after(step, subject, args = []) {
    await rest();
    if (!turnTo(step, subject)) return;
    const locator = kindOf(subject) === "locator" ? subject : undefined;
    const check = locator && checkOf(step, String(isEmulated() ? locator.selector : locator._selector), args);
    if (isEmulated()) step.view = viewOnEmulator(locator, check);
    else await waitForView(step, locator, check);
  }

  /** A pending snapshot would see the next document. @type {(leave: () => Promise<unknown>) => Promise<unknown>} */
  function afterLooks(leave) {
    if (!pending.size || isEmulated()) return leave();
    const [test, start] = [currentTest(), performance.now()];
    return Promise.all(pending).then(() => (test && refund(test, start), leave()));
  }

  /** @type {(step: Step, locator: any, act: () => Promise<unknown>) => Promise<unknown>} */
  async function actInBrowser(step, locator, act) {
    // Before an action on an element, `lookAhead` has already let the page settle.
    if (!locator) await rest();
    await waitForView(step, locator);
    if (!locator || step.element) return act();
    // The element is not there yet, so take the snapshot when it appears.
    const [test, of] = [currentTest(), page];
    let isLate = false;
    step.view = undefined;
    locator.evaluate(outlineOfOne, ++looks, { timeout: 5000 }).then(
      (/** @type {Outline} */ seen) => isLate || (step.view = viewOf(test, of, seen)),
      () => {},
    );
    return act().finally(() => (isLate = true));
  }

  return {
    /** After a check that has passed. */
    after,

    /** Runs an action. @type {(step: Step, subject: any, act: () => Promise<unknown>) => Promise<unknown>} */
    around(step, subject, act) {
      if (!turnTo(step, subject)) return act();
      if (step.name === "goto") return afterLooks(act);
      if (UNVIEWED.test(step.name)) return act();
      if (step.name.startsWith("waitFor")) return act().then((result) => after(step, subject).then(() => result));
      const locator = kindOf(subject) === "locator" ? subject : undefined;
      if (!isEmulated()) return actInBrowser(step, locator, act);
      if (!locator) step.view = viewOnEmulator();
      return act();
    },

    /** When an action on the emulator has found its element. @param {Step} step */
    reached(step) {
      if (!step.aside && !step.name.startsWith("waitFor") && page) step.view ??= viewOnEmulator();
    },

    /** For an assertion on a plain value, which cannot wait. @param {Step} step */
    glance(step) {
      if (!turnTo(step)) return;
      if (!burst || performance.now() - burst.at > BURST_MS) {
        const view = isEmulated() ? Promise.resolve(viewOnEmulator()) : viewInBrowser();
        burst = { at: performance.now(), view, repeats: 0 };
      } else if (++burst.repeats > MOST_REPEATS) return;
      const seen = burst.view.then((view) => {
        step.view = view;
        pending.delete(seen);
      });
      pending.add(seen);
    },

    /** Closes a page or a context, once the pending snapshots are done. @param {() => Promise<unknown>} close */
    closing(close) {
      if (pending.size && !isEmulated()) return afterLooks(close);
      const [test, start] = [currentTest(), performance.now()];
      if (!test || !page || page.isClosed() || !isEmulated()) return close();
      if (test.info.errors.length) test.trace.last_view = viewOnEmulator();
      if (!lingers) return close();
      return sleep(LINGER_MS).then(() => {
        refund(test, start);
        test.trace.last_view = viewOnEmulator();
        return close();
      });
    },
  };
}

module.exports = { createViews };
