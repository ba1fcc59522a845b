/** Playwright's `expect`: negation, soft assertions, polling, and the choice of matcher. */

import { activeDriver } from "../api/active-page";
import { checkCall, guarded } from "../api/unsupported-members";
import { Locator } from "../api/locator";
import { surface } from "../api/supported-api";
import { tracer } from "../api/tracing";
import { pause, timeOf } from "../api/waiting";
import { assertOnWeb, isWebMatcher, type Assertion } from "./web-assertions";
import { UnsupportedError, unsupported } from "../base/errors";
import { currentRun, recordFailure } from "../base/current-run";
import { asymmetricMatchers } from "../matchers/asymmetric";
import { blamingCaller } from "../matchers/call-site";
import { pollBlock, pollValue, type Clock, type Pace } from "../matchers/polling";
import { printed } from "../matchers/values";
import { assertAriaBaseline } from "./aria-baselines";
import { config } from "./config";
import { assertOnValue } from "./value-assertions";

interface Settings {
  timeout?: number;
  soft?: boolean;
  message?: string;
}

interface Mode extends Settings {
  isNot?: boolean;
  promise?: "resolves" | "rejects";
  polling?: Pace;
}

type Message = string | { message?: string };

export type Matchers = Record<`to${string}`, (...args: unknown[]) => void | Promise<void>> & {
  not: Matchers;
  resolves: Matchers;
  rejects: Matchers;
};

type Asymmetric = typeof asymmetricMatchers;

export interface Expect extends Asymmetric {
  (value: unknown, message?: Message): Matchers;
  soft: Expect;
  poll(read: () => unknown, options?: string | (Pace & Settings)): Matchers;
  configure(settings: Settings): Expect;
}

/** Runs a wait on the page's clock, and records its subject in case the test times out. */
async function onPageClock(wait: (clock: Clock) => Promise<void>): Promise<void> {
  const run = currentRun();
  const driver = activeDriver();
  const host = driver && !driver.isClosed() ? driver.host : {};
  await wait({
    now: () => timeOf(host),
    async pause(milliseconds, failure) {
      if (failure instanceof UnsupportedError) throw failure;
      if (run) run.waitingFor = `a retried assertion: ${failure.message}`;
      await pause(host, milliseconds);
      // Playwright drops a poll that outlives its test, with no error.
      if (run?.ended) await new Promise(() => {});
    },
  }).finally(() => run && (run.waitingFor = undefined));
}

async function toPass(block: () => unknown, { args, isNot, message }: Assertion): Promise<void> {
  const { timeout = config.toPass.timeout, intervals = config.toPass.intervals } = (args[0] ??
    {}) as Pace;
  await onPageClock((clock) => pollBlock(block, { timeout, intervals, message }, clock, isNot));
}

async function onSettled(given: unknown, assertion: Assertion): Promise<void> {
  const subject: unknown = typeof given === "function" ? given() : given;
  if (typeof Object(subject).then !== "function")
    throw new Error("Matcher error: received value must be a promise");
  const [outcome] = await Promise.allSettled([subject]);
  const [state, value] =
    outcome.status === "fulfilled" ? ["resolved", outcome.value] : ["rejected", outcome.reason];
  const wanted = assertion.promise === "resolves" ? "resolved" : "rejected";
  if (state !== wanted)
    throw new Error(`Received promise ${state} instead of ${wanted}: ${printed(value)}`);
  return assertNow(value, assertion);
}

function assertNow(subject: unknown, assertion: Assertion): void | Promise<void> {
  if (assertion.name === "toPass") return toPass(subject as () => unknown, assertion);
  if (assertion.name === "toMatchAriaSnapshot" && typeof assertion.args[0] !== "string")
    if (subject instanceof Locator) return assertAriaBaseline(subject, assertion);
  return (isWebMatcher(assertion.name) ? assertOnWeb : assertOnValue)(subject, assertion);
}

function assert(subject: unknown, mode: Mode, name: string, args: unknown[]): void | Promise<void> {
  checkCall("matcher", name, args);
  const { polling, promise, message, isNot = false, timeout = config.expectTimeout } = mode;
  const assertion = { name, args, timeout, isNot, message, promise };
  if (!polling) return (promise ? onSettled : assertNow)(subject, assertion);
  if (promise || isWebMatcher(name) || name === "toPass" || name === "toBeOK")
    throw new Error(`\`expect.poll()\` does not support "${promise ?? name}" matcher.`);
  const pace = { timeout: polling.timeout ?? timeout, intervals: polling.intervals };
  return onPageClock((clock) =>
    pollValue(subject as () => unknown, (value) => assertOnValue(value, assertion), pace, clock),
  );
}

function matchers(subject: unknown, mode: Mode): Matchers {
  return new Proxy({} as Matchers, {
    get(_target, name) {
      if (typeof name === "symbol" || name === "then") return undefined;
      // As in Playwright, `not` comes once, and last.
      if (name === "not")
        return mode.isNot ? undefined : matchers(subject, { ...mode, isNot: true });
      if (name === "resolves" || name === "rejects")
        return mode.isNot || mode.promise
          ? undefined
          : matchers(subject, { ...mode, promise: name });
      const matcher = (...args: unknown[]): void | Promise<void> => {
        if (!Object.hasOwn(surface.matcher, name)) unsupported(`The matcher ${name}`);
        const check = (value: unknown) => assert(value, mode, name, args);
        const claim = { name, isNot: mode.isNot, polls: !!mode.polling };
        return tracer ? tracer.assertion(claim, subject, args, check) : check(subject);
      };
      return blamingCaller(matcher, mode.soft ? recordFailure : undefined);
    },
  });
}

function createExpect(settings: Settings): Expect {
  const withMessage = (given: Message = {}): Mode => ({
    ...settings,
    message: (typeof given === "string" ? given : given.message) ?? settings.message,
  });
  const expect = Object.assign(
    (value: unknown, message?: Message) => matchers(value, withMessage(message)),
    {
      ...asymmetricMatchers,
      poll: (read: () => unknown, options: string | (Pace & Settings) = {}) =>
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
