/**
 * Playwright's `expect`. Its web-first matchers reach the emulator through `_expect`, so this module only
 * rejects the matchers and options that the emulator does not know.
 */

import { checkCall, checkOptions } from "../api/unsupported-members";
import { Locator } from "../api/locator";
import { Page } from "../api/page";
import { memberOf } from "../api/supported-api";
import { nameAssertion } from "../api/expectation";
import { unsupported } from "../base/errors";
import { playwright } from "./attempt";

// oxlint-disable-next-line typescript/no-explicit-any
type Expect = any;

/** The team's matchers, which check their own arguments. */
const custom = new Set<string>();

function check(name: string, args: unknown[]): void {
  if (!memberOf("matcher", name)) unsupported(`The matcher ${name}`);
  checkCall("matcher", name, args);
  // The options may stand in the place of the value.
  const [first, second] = args;
  if (name === "toHaveAttribute") checkOptions(name, second, ["timeout", "signal"]);
  if (name !== "toMatchAriaSnapshot") return;
  checkOptions(name, first, ["name", "timeout", "signal"]);
  if (/^(all|changed)$/.test(playwright.info!().config.updateSnapshots))
    unsupported("Writing an aria snapshot");
}

function onEmulator(matchers: object, prefix = ""): object {
  return new Proxy(matchers, {
    get(target, name) {
      const member = Reflect.get(target, name);
      if (name === "not") return onEmulator(member, "not ");
      if (typeof name !== "string" || !name.startsWith("to") || custom.has(name) || !member)
        return member;
      return (...args: unknown[]) => {
        check(name, args);
        nameAssertion(`Expect "${prefix}${name}"`);
        return Reflect.apply(member, target, args);
      };
    },
  });
}

/** An `expect` may be configured as a file loads, and used by any of its tests. */
function checked(expect: Expect, settings: object = {}): Expect {
  return new Proxy(expect, {
    apply(target, self, args) {
      const matchers: object = Reflect.apply(target, self, args);
      if (!(args[0] instanceof Locator || args[0] instanceof Page)) return matchers;
      checkCall("expect", "configure", [settings]);
      checkOptions("expect", args[1], ["message"]);
      return onEmulator(matchers);
    },
    get(target, name) {
      const member = Reflect.get(target, name);
      if (name === "soft") return checked(member, settings);
      if (name === "configure" && member)
        return (more: object) => checked(member(more), { ...settings, ...more });
      if (name !== "extend") return member;
      return (matchers: object) => {
        for (const each of Object.keys(matchers)) custom.add(each);
        const made = member(matchers);
        return made && checked(made, settings);
      };
    },
  });
}

/** Takes the exports of Playwright's module, and returns those that replace them. */
export function withEmulatorMatchers(exports: { expect: Expect; mergeExpects?: Expect }): object {
  const mergeExpects = (...all: Expect[]): Expect => checked(exports.mergeExpects(...all));
  const expect = checked(exports.expect);
  return { ...exports, expect, ...(exports.mergeExpects && { mergeExpects }) };
}
