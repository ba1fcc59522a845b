/** Makes a failure point at the line that called us, as Playwright's do, and not at our own code. */

import { isError } from "./equality";

// oxlint-disable-next-line typescript/no-explicit-any
type Method = (this: any, ...args: any[]) => any;

/** A call site. V8 formats `stack` only when it is read. */
export interface Site {
  stack?: string;
  args?: unknown[];
}

const thrownByTest = new WeakSet<object>();

/** The calls that have not finished, oldest first. */
export const pendingCalls = new Set<Site>();

/** The frames from the caller of `callee` outwards. */
export function callSite(callee: Method): Site {
  const site = {};
  Error.captureStackTrace(site, callee);
  return site;
}

/** For an error from the test's own callback, which already points at the right line. */
export function keepFrames<Thrown>(thrown: Thrown): Thrown {
  if (isError(thrown)) thrownByTest.add(thrown as Error);
  return thrown;
}

export function locate<Thrown>(thrown: Thrown, site: Site): Thrown {
  const error = thrown as Error;
  const frames = site.stack?.replace(/^.*/, "");
  if (frames && isError(error) && !thrownByTest.has(error))
    Reflect.set(error, "stack", `${error.name}: ${error.message}${frames}`);
  return thrown;
}

function rethrow(thrown: unknown): never {
  throw thrown;
}

/** Wraps a function so that its errors, thrown or rejected, point at its caller. */
export function blamingCaller<Fn extends Method>(
  method: Fn,
  onFailure: (thrown: unknown) => void = rethrow,
): Fn {
  function apply(target: Fn, self: unknown, args: unknown[]): unknown {
    let result: unknown;
    try {
      result = Reflect.apply(target, self, args);
    } catch (thrown) {
      return onFailure(locate(thrown, callSite(apply)));
    }
    if (!(result instanceof Promise)) return result;
    const site = Object.assign(callSite(apply), { args });
    pendingCalls.add(site);
    return result
      .catch((thrown: unknown) => onFailure(locate(thrown, site)))
      .finally(() => pendingCalls.delete(site));
  }
  return new Proxy(method, { apply });
}
