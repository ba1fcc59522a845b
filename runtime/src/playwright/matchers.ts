/** Playwright's `expect`, which takes our web-first matchers for a page or locator on the emulator. */

import { existsSync, readFileSync } from "node:fs";

import type { TestInfo } from "@playwright/test";

import { checkCall } from "../api/guard";
import { Locator } from "../api/locator";
import { Page } from "../api/page";
import { assertOnWeb, isWebMatcher } from "../api/web-assertions";
import { locatorMatchers, pageMatchers } from "../api/web-matchers";
import { asError, unsupported } from "../base/errors";
import { playwright } from "./attempt";

// oxlint-disable-next-line typescript/no-explicit-any
type Expect = any;

interface State {
  isNot?: boolean;
  timeout?: number;
}

const NAMES = [
  ...Object.keys({ ...locatorMatchers, ...pageMatchers }),
  "toHaveScreenshot",
  "toHaveCSS",
  "toBeInViewport",
];
/** In old versions `extend` changes every `expect`, so ours have names of their own. */
const ownName = (name: string): string => `${name} (emulator)`;

/** The team's matchers. One that replaces Playwright's is never passed over for ours. */
const custom = new Set<string>();
/** The `timeout` of the `expect` that is being called, for the versions that do not tell a matcher. */
let configuredTimeout: number | undefined;

/** The config's `expect`, which has no public API. */
function configured(): Record<string, never> {
  const info: Expect = playwright.info!();
  return (info._projectInternal ?? info.project._internal).expect ?? {};
}

function ariaBaseline(info: TestInfo, name: string | undefined): string {
  const resolve = Reflect.get(info, "_resolveSnapshotPaths");
  if (!resolve) unsupported("An aria snapshot in a file, with this Playwright,");
  const pathOf = (...args: unknown[]): string =>
    resolve.call(info, "aria", name, ...args).absoluteSnapshotPath;
  const files = [pathOf("dontUpdateSnapshotIndex", ".yml"), pathOf("updateSnapshotIndex")];
  const file = files.reverse().find(existsSync) ?? unsupported("Writing an aria snapshot");
  return readFileSync(file, "utf8");
}

function withTemplate([given, options]: unknown[]): unknown[] {
  const { children } = configured().toMatchAriaSnapshot ?? { children: undefined };
  if (children) unsupported("The config's toMatchAriaSnapshot.children");
  if (given === "") unsupported("Writing an aria snapshot");
  if (typeof given === "string") return [given, options];
  const { name, timeout } = (given ?? {}) as { name?: string; timeout?: number };
  return [ariaBaseline(playwright.info!(), name), { timeout }];
}

function matcher(name: string): unknown {
  return async function (this: State, subject: unknown, ...given: unknown[]) {
    const isNot = !!this.isNot;
    const timeout = this.timeout ?? configuredTimeout ?? configured().timeout ?? 5000;
    try {
      const isKnown = isWebMatcher(name) && (name in pageMatchers || subject instanceof Locator);
      if (!isKnown) unsupported(`The matcher ${name}`);
      checkCall("matcher", name, given);
      const args = name === "toMatchAriaSnapshot" ? withTemplate(given) : given;
      await assertOnWeb(subject, { name, args, isNot, timeout });
      return { name, pass: !isNot, message: () => "" };
    } catch (error) {
      return { name, pass: isNot, message: () => asError(error).message };
    }
  };
}

function onEmulator(matchers: object, timeout: number | undefined): object {
  return new Proxy(matchers, {
    get(target, name) {
      if (name === "not") return onEmulator(Reflect.get(target, name), timeout);
      const isOurs = typeof name === "string" && NAMES.includes(name) && !custom.has(name);
      configuredTimeout = timeout;
      return Reflect.get(target, isOurs ? ownName(name) : name);
    },
  });
}

function routed(expect: Expect, timeout?: number): Expect {
  return new Proxy(expect, {
    apply(target, self, args) {
      const matchers: object = Reflect.apply(target, self, args);
      return args[0] instanceof Locator || args[0] instanceof Page
        ? onEmulator(matchers, timeout)
        : matchers;
    },
    get(target, name) {
      const member = Reflect.get(target, name);
      if (name === "soft") return routed(member, timeout);
      if (name === "configure" && member)
        return (settings: State) => routed(member(settings), settings.timeout ?? timeout);
      if (name !== "extend") return member;
      return (matchers: object) => {
        for (const each of Object.keys(matchers)) custom.add(each);
        const made = member(matchers);
        return made && routed(made, timeout);
      };
    },
  });
}

/** Takes the exports of Playwright's module, and returns those that replace them. */
export function withEmulatorMatchers(exports: { expect: Expect; mergeExpects?: Expect }): object {
  const ours = Object.fromEntries(NAMES.map((name) => [ownName(name), matcher(name)]));
  const expect = routed(exports.expect.extend(ours) ?? exports.expect);
  const mergeExpects = (...all: Expect[]): Expect => routed(exports.mergeExpects(expect, ...all));
  return { ...exports, expect, ...(exports.mergeExpects && { mergeExpects }) };
}
