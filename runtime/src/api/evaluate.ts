/** Runs a test's function in the page from its source, so that it sees none of the test's variables. */

import { UnsupportedError } from "../base/errors";
import { inNextTask } from "../base/timing";
import type { Driver } from "./driver";
import { allowScrolling, withExactStyles } from "./layout-guards";
import { fromPage, runInPage, toPage } from "./serialization";

export { fromPage, toPage };

// oxlint-disable-next-line typescript/no-explicit-any
export type PageFunction = string | ((...args: any[]) => unknown);

export interface Evaluation {
  code: PageFunction;
  arg?: unknown;
  options?: { exposeFunctions?: boolean };
  /** Page values, passed without serialization before `arg`. */
  subjects?: unknown[];
}

export const CONTEXT_DESTROYED =
  "Execution context was destroyed, most likely because of a navigation";
const PAGE_FRAME = /^ +at .*(https?:|evalmachine|about:)/;

function compile(driver: Driver, source: string): (...args: unknown[]) => unknown {
  // esbuild may wrap inner functions in a helper that keeps their names.
  const run = (text: string) => runInPage(driver, `((__name) => (${text}))((value) => value)`);
  try {
    return run(source) as () => unknown;
  } catch {
    // A method's source is not an expression, so wrap it in an object.
    return run(`Object.values({ ${source} })[0]`) as () => unknown;
  }
}

/** What the page threw, as an error of the test's realm. */
function reported(thrown: unknown): Error {
  if (thrown instanceof UnsupportedError) return thrown;
  const { stack, message } = Object(thrown) as Partial<Error>;
  if (message === undefined && Object(thrown) === thrown) return new Error("Object");
  const frames = String(stack)
    .split("\n")
    .filter((line) => PAGE_FRAME.test(line));
  return new Error([String(thrown), ...frames].join("\n"));
}

/** Returns a function that runs the code once and returns its result, without awaiting it. */
export function prepare(driver: Driver, evaluation: Evaluation): () => unknown {
  const { code, arg, options = {}, subjects = [] } = evaluation;
  if (typeof options !== "object" || !options || Array.isArray(options))
    throw new Error("Too many arguments. Wrap them in an object to pass more than one.");
  const source = withExactStyles(String(code).trim());
  const copy = toPage(driver, arg, options.exposeFunctions);
  // A block scopes `let` and `const`, as `eval` does.
  const script = /^(async\s*)?function[\s(]/.test(source) ? `(${source})` : `{${source}\n}`;
  const compiled = typeof code === "function" && compile(driver, source);
  return () => {
    try {
      return compiled ? compiled(...subjects, copy) : runInPage(driver, script);
    } catch (thrown) {
      throw reported(thrown);
    }
  };
}

/** Waits for a promise of the page until its document is closed. `take` receives the value. */
export function resolved<T>(driver: Driver, result: unknown, take: (value: unknown) => T) {
  if (typeof result !== "object" || typeof Object(result).then !== "function") return take(result);
  const closed = driver.host.documentClosed?.();
  return new Promise<T>((resolve, reject) => {
    const leave = (): void => {
      const isClosed = driver.isClosed();
      reject(
        new Error(isClosed ? "Target page, context or browser has been closed" : CONTEXT_DESTROYED),
      );
    };
    closed?.addEventListener("abort", leave);
    Promise.resolve(result)
      .then(
        (value) => (closed?.aborted ? (leave() as T) : (driver.activate(), take(value))),
        (thrown: unknown) => Promise.reject(reported(thrown)),
      )
      .finally(() => closed?.removeEventListener("abort", leave))
      .then(resolve, reject);
  });
}

/** Evaluates in a separate task, as a browser does. `take` converts the page's result for the test. */
export function evaluateTo<T>(
  driver: Driver,
  evaluation: Evaluation,
  take: (driver: Driver, value: unknown) => T,
): Promise<T> {
  const check = allowScrolling(evaluation.code);
  return inNextTask(() => {
    driver.activate();
    const result = prepare(driver, evaluation)();
    return resolved(driver, result, (value) => (check(value), take(driver, value)));
  });
}

export function evaluate(driver: Driver, evaluation: Evaluation): Promise<unknown> {
  return evaluateTo(driver, evaluation, (_, value) => {
    try {
      return fromPage(driver, value);
    } catch (error) {
      // Playwright returns undefined for a value that throws when it is read.
      if (error instanceof RangeError || error instanceof UnsupportedError) throw error;
      return undefined;
    }
  });
}
