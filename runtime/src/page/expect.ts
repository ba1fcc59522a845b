/** Playwright's `expect`: negation, soft assertions, polling, and the choice of matcher. */

import { expect as vitestExpect } from "vitest";
import { activeDriver } from "./active-page";
import { config } from "./config";
import { UnsupportedError, appendToMessage, asError, unsupported } from "./errors";
import { checkCall, guarded } from "./guard";
import { currentRun, recordFailure } from "./running";
import { surface } from "./surface";
import { retry, timeOf, within } from "./timing";
import { assertOnValue } from "./value-assertions";
import { assertOnWeb, isWebMatcher, type Assertion } from "./web-assertions";

interface Polling {
  timeout?: number;
  intervals?: number[];
}

interface Settings {
  timeout?: number;
  soft?: boolean;
  message?: string;
}

interface Mode extends Settings {
  isNot?: boolean;
  promise?: "resolves" | "rejects";
  polling?: Polling;
}

type Message = string | { message?: string };

export type Matchers = Record<`to${string}`, (...args: unknown[]) => void | Promise<void>> & {
  not: Matchers;
  resolves: Matchers;
  rejects: Matchers;
};

export interface Expect extends ReturnType<typeof asymmetricMatchers> {
  (value: unknown, message?: Message): Matchers;
  soft: Expect;
  poll(read: () => unknown, options?: string | (Polling & Settings)): Matchers;
  configure(settings: Settings): Expect;
}

const POLL_INTERVALS = [100, 250, 500, 1000];
/** How long an attempt may take that starts at the deadline. */
const GRACE = 250;

/** Repeats an attempt until it gives no error. An attempt that hangs is cut off. */
async function poll(
  timeout: number,
  intervals: number[] | undefined,
  message: string | undefined,
  attempt: () => Promise<Error | undefined>,
): Promise<void> {
  const run = currentRun();
  const driver = activeDriver();
  const host = driver && !driver.isClosed() ? driver.host : {};
  const deadline = timeOf(host) + timeout;
  const late = new Error("The function did not finish.");
  let last = late;
  const once = async (): Promise<boolean> => {
    const running = attempt();
    let error: Error | undefined;
    // The host's clock may run slower than the timer's.
    do error = await within(timeout && Math.max(deadline - timeOf(host), GRACE), running, late);
    while (error === late && timeOf(host) < deadline);
    if (error instanceof UnsupportedError) throw error;
    if (error && error !== late) last = error;
    if (run) run.waitingFor = error && `a retried assertion: ${last.message}`;
    return !error;
  };
  if (await retry(host, timeout, once, intervals ?? POLL_INTERVALS)) return;
  if (run) run.waitingFor = undefined;
  appendToMessage(
    last,
    `${message ? `${message}: ` : ""}Timeout ${timeout}ms exceeded while waiting on the predicate`,
  );
  throw last;
}

async function errorOf(action: () => unknown): Promise<Error | undefined> {
  try {
    await action();
    return undefined;
  } catch (error) {
    return asError(error);
  }
}

function toPass(block: () => unknown, { args, isNot, message }: Assertion): Promise<void> {
  const { timeout = 0, intervals } = (args[0] ?? {}) as Polling;
  return poll(timeout, intervals, message, async () => {
    const error = await errorOf(block);
    if (!isNot) return error;
    return error ? undefined : new Error("The function should have failed.");
  });
}

async function onSettled(
  promise: unknown,
  wanted: Mode["promise"],
  assertion: Assertion,
): Promise<void> {
  const subject: unknown = typeof promise === "function" ? promise() : promise;
  if (typeof Object(subject).then !== "function")
    throw new Error("Matcher error: received value must be a promise");
  const [outcome] = await Promise.allSettled([subject]);
  if (outcome.status === "fulfilled") {
    if (wanted === "rejects") throw new Error("Received promise resolved instead of rejected");
    return assertOnValue(outcome.value, assertion);
  }
  if (wanted === "resolves")
    throw new Error(`Received promise rejected instead of resolved: ${String(outcome.reason)}`);
  const rethrow = (): never => {
    throw outcome.reason;
  };
  assertOnValue(assertion.name.startsWith("toThrow") ? rethrow : outcome.reason, assertion);
}

function assert(subject: unknown, mode: Mode, name: string, args: unknown[]): void | Promise<void> {
  checkCall("matcher", name, args);
  const timeout = mode.timeout ?? config.expectTimeout;
  const assertion = { name, args, timeout, isNot: !!mode.isNot, message: mode.message };
  if (mode.polling) {
    return poll(mode.polling.timeout ?? timeout, mode.polling.intervals, undefined, async () => {
      const value = await (subject as () => unknown)();
      return errorOf(() => assertOnValue(value, assertion));
    });
  }
  if (mode.promise) return onSettled(subject, mode.promise, assertion);
  if (name === "toPass") return toPass(subject as () => unknown, assertion);
  return isWebMatcher(name) ? assertOnWeb(subject, assertion) : assertOnValue(subject, assertion);
}

function softly(action: () => void | Promise<void>): void | Promise<void> {
  try {
    return action()?.catch(recordFailure);
  } catch (error) {
    recordFailure(error);
  }
}

function matchers(subject: unknown, mode: Mode): Matchers {
  return new Proxy({} as Matchers, {
    get(_target, name) {
      if (typeof name === "symbol" || name === "then") return undefined;
      if (name === "not") return matchers(subject, { ...mode, isNot: !mode.isNot });
      if (name === "resolves" || name === "rejects")
        return matchers(subject, { ...mode, promise: name });
      if (!Object.hasOwn(surface.matcher, name)) unsupported(`The matcher ${name}`);
      return (...args: unknown[]) =>
        mode.soft
          ? softly(() => assert(subject, mode, name, args))
          : assert(subject, mode, name, args);
    },
  });
}

function asymmetricMatchers() {
  const {
    any,
    anything,
    arrayContaining,
    closeTo,
    objectContaining,
    stringContaining,
    stringMatching,
    not,
  } = vitestExpect;
  return {
    any,
    anything,
    arrayContaining,
    closeTo,
    objectContaining,
    stringContaining,
    stringMatching,
    not,
  };
}

function createExpect(settings: Settings): Expect {
  const withMessage = (given: Message = {}): Mode => ({
    ...settings,
    message: (typeof given === "string" ? given : given.message) ?? settings.message,
  });
  const expect = Object.assign(
    (value: unknown, message?: Message) => matchers(value, withMessage(message)),
    {
      ...asymmetricMatchers(),
      poll: (read: () => unknown, options: string | (Polling & Settings) = {}) =>
        matchers(read, {
          ...withMessage(options),
          polling: typeof options === "string" ? {} : options,
        }),
      configure: (more: Settings) => createExpect({ ...settings, ...more }),
    },
  );
  Object.defineProperty(expect, "soft", {
    enumerable: true,
    get: () => createExpect({ ...settings, soft: true }),
  });
  return guarded("expect", expect as Expect);
}

export const expect = createExpect({});
