/** Repeats a web-first check until it holds, and explains it when it never does. */

import { inspect as show } from "node:util";
import { currentRun } from "../base/running";
import type { Claim } from "../matchers/values";
import { Locator } from "./locator";
import { aroundDifference } from "./long-values";
import { Page } from "./page";
import { retry } from "./waiting";
import { locatorMatchers, pageMatchers, type Check, type Observation } from "./web-matchers";

export interface Assertion extends Claim {
  isNot: boolean;
  timeout: number;
}

const READS_TEXT = /^to(HaveText|ContainText|MatchAriaSnapshot)$/;

export function isWebMatcher(name: string): boolean {
  return Object.hasOwn(locatorMatchers, name) || Object.hasOwn(pageMatchers, name);
}

function printed(value: unknown): string {
  if (typeof value !== "string") return show(value);
  return value.includes("\n") ? `\n${value}` : JSON.stringify(value);
}

export async function assertOnWeb(subject: unknown, assertion: Assertion): Promise<void> {
  const { name, args } = assertion;
  const [Subject, matchers] =
    name in pageMatchers ? [Page, pageMatchers] : [Locator, locatorMatchers];
  if (!(subject instanceof Subject))
    throw new Error(`${name} can be only used with ${Subject.name} object`);
  await repeat(subject, Reflect.get(matchers, name)(...args), assertion);
}

async function repeat<Subject extends Page | Locator>(
  subject: Subject,
  check: Check<Subject>,
  { name, isNot, message, timeout: defaultTimeout }: Assertion,
): Promise<void> {
  const run = currentRun();
  const timeout = check.timeout ?? defaultTimeout;
  const call = (): string =>
    `expect(${subject instanceof Page ? "page" : subject.toString()}).${isNot ? "not." : ""}${name}()`;
  let last: Observation | undefined;
  const passed = await retry(subject.driver.host, timeout, async () => {
    await subject.driver.ready();
    if (subject instanceof Locator && READS_TEXT.test(name))
      subject.driver.host.readsText?.(subject);
    last = check.observe(subject);
    if (run) run.waitingFor = last.holds === !isNot ? undefined : call();
    return last.holds === !isNot;
  });
  if (passed) return;
  if (run) run.waitingFor = undefined;
  const isPage = subject instanceof Page;
  const [expected, received] = aroundDifference(check.expected, last?.received);
  const lines = [
    ...(message ? [message, ""] : []),
    `expect(${isPage ? "page" : "locator"}).${isNot ? "not." : ""}${name}() failed`,
    "",
    ...(isPage ? [] : [`Locator: ${subject.toString()}`]),
    `Expected: ${isNot ? "not " : ""}${printed(expected)}`,
    `Received: ${printed(received)}`,
    `Timeout: ${timeout}ms`,
  ];
  throw new Error(lines.join("\n"));
}
