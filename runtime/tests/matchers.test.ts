/** Both targets against Playwright's own `expect`. A title that starts with "fails" must fail. */

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { assert, beforeAll, expect, test, vi } from "vitest";
import * as values from "../src/matchers/values";
import * as steps from "../src/matchers/vitest";
import { expect as pageExpect } from "../src/vitest/index";
import { CLAIMS, verdicts } from "./matchers/claims.mjs";

const LONG = 300_000;
let wanted: boolean[];

steps.matchLikePlaywright();

beforeAll(() => {
  const script = fileURLToPath(new URL("matchers/playwright.mjs", import.meta.url));
  wanted = JSON.parse(execFileSync(process.execPath, [script], { encoding: "utf8" }));
}, LONG);

function assertAgreement(found: boolean[]): void {
  assert.isAbove(wanted.filter(Boolean).length, 3000);
  assert.isAbove(wanted.filter((passes) => !passes).length, 3000);
  const wrong = CLAIMS.flatMap((claim, index) =>
    found[index] === wanted[index] ? [] : `${claim} should ${wanted[index] ? "pass" : "fail"}`,
  );
  assert.equal(wrong.length, 0, wrong.slice(0, 40).join("\n"));
}

test("the node target agrees with Playwright", { timeout: LONG }, async () => {
  assertAgreement(await verdicts(expect, steps));
});

test("the DOM target agrees with Playwright", { timeout: LONG }, async () => {
  assertAgreement(await verdicts(pageExpect));
});

test(
  "vitest agrees too, on the matchers that a node test leaves to it",
  { timeout: LONG },
  async () => {
    const own = values.VALUE_MATCHERS.filter((name) => !(name in values)).join("|");
    const plain = new RegExp(`^expect\\(.*\\)(\\.not)?\\.(?!toBe(Truthy|Null)\\(1)(${own})\\(`);
    const claims = CLAIMS.filter((claim) => plain.test(claim) && !claim.includes("toPass"));
    const state = vi.spyOn(expect, "getState").mockReturnValue({ testPath: "other" } as never);
    const found = await verdicts(expect, undefined, claims);
    state.mockRestore();
    const wrong = claims.filter((claim, index) => found[index] !== wanted[CLAIMS.indexOf(claim)]);
    assert.isAbove(claims.length, 2000);
    assert.deepEqual(wrong, []);
  },
);

test("snapshots and vitest's other matchers still work", () => {
  expect("a").toMatchInlineSnapshot(`"a"`);
  const spy = vi.fn();
  spy({ a: 1 });
  expect(spy).toHaveBeenCalledWith(expect.objectContaining({ a: expect.any(Number) }));
});

test("another file in the same worker keeps vitest's matchers", () => {
  const state = vi.spyOn(expect, "getState").mockReturnValue({ testPath: "other" } as never);
  expect(new Set([1])).toHaveLength(1);
  state.mockRestore();
});

test("a failure points at the test, with its message and both values", async () => {
  const failures = [
    async () => expect(1, "note").toBe(2),
    () => steps.poll(() => 1, { timeout: 20, message: "note" }).toBe(2),
    () => steps.toPass(() => expect(1, "note").toBe(2), { timeout: 20 }),
  ];
  for (const fail of failures) {
    const error: Error = await fail().then(assert.fail.bind(assert, "passed"), (thrown) => thrown);
    assert.match(
      error.message,
      /^note\n\nexpect\(received\)\.toBe\(expected\)\n\nExpected: 2\nReceived: 1/,
    );
    assert.include(error.stack?.match(/^\s+at .*/m)?.[0], "matchers.test.ts");
  }
});

test("fails with second: a soft assertion lets the test go on", async () => {
  expect.soft(new Set([1])).toHaveLength(1);
  await expect.soft(Promise.reject("x")).rejects.toThrow("x");
  expect.soft("1", "second").not.toContain(2);
});
