import { devices, expect, mergeTests, test as base } from "@playwright/test";

const order: string[] = [];

interface Fixtures {
  greeting: string;
  name: string;
  pair: string[];
  always: void;
  unused: void;
}

const test = base.extend<Fixtures, { shared: object }>({
  name: ["world", { option: true }],
  pair: ["a", "b"],
  greeting: async ({ name /* an option */, shared: _shared }, use) => {
    order.push("greeting up");
    await use(`hello ${name}`);
    order.push("greeting down");
  },
  always: [
    async ({}, use, info) => {
      order.push("auto up");
      await use();
      order.push(`auto down ${info.status}`);
    },
    { auto: true },
  ],
  unused: async ({}, use) => {
    order.push("unused");
    await use();
  },
  shared: [
    async ({}, use) => {
      order.push("worker up");
      await use({});
    },
    { scope: "worker" },
  ],
});

test.describe.serial("order", () => {
  test.beforeAll(() => void order.push("beforeAll"));
  test.beforeEach("named hook", () => void order.push("outer before"));
  test.afterEach(() => void order.push("outer after"));

  test.describe("inner", () => {
    test.beforeEach(({ greeting }) => void order.push(`inner before ${greeting}`));
    test.afterEach(() => void order.push("inner after 1"));
    test.afterEach(() => void order.push("inner after 2"));
    test.afterAll(() => void order.push("afterAll"));
    test("a body shares its fixtures with its hooks", ({ greeting }) => {
      expect(order.at(-1)).toBe(`inner before ${greeting}`);
    });
  });

  test("hooks and fixtures ran in Playwright's order", ({ greeting: _greeting }) => {
    expect(order.join("\n")).toMatchSnapshot("order.txt");
  });
});

test.describe("options", () => {
  test.use({ name: "you", testIdAttribute: "data-qa" });

  test("use sets an option", ({ greeting, pair }) =>
    expect([greeting, pair]).toEqual(["hello you", ["a", "b"]]));

  test("the configuration sets built-in options", ({ locale, browserName, viewport }) => {
    expect([locale, browserName, viewport?.width]).toEqual(["en-GB", "chromium", 1280]);
  });

  test("the test id attribute", async ({ page }) => {
    await page.setContent("<p data-qa=a>x</p>");
    await expect(page.getByTestId("a")).toHaveText("x");
  });

  test.describe(() => {
    test.use({ name: undefined });
    test("undefined restores the default", ({ name }) => expect(name).toBe("world"));
  });
});

test.describe("a device", () => {
  test.use({ viewport: devices["Pixel 5"].viewport });
  test("sets the viewport", ({ page }) => expect(page.viewportSize()?.width).toBe(393));
});

const louder = test.extend({ greeting: ({ greeting }, use) => use(`${greeting}!`) });
louder("an override builds on what it replaces", ({ greeting }) =>
  expect(greeting).toBe("hello world!"),
);

const merged = mergeTests(test, base.extend<{ answer: number }>({ answer: 42 }));
merged("merged tests have the fixtures of both", ({ name, answer }) =>
  expect([name, answer]).toEqual(["world", 42]),
);

test(
  "details @quick",
  { tag: "@a", annotation: { type: "issue", description: "x" } },
  async ({}, info) => {
    expect(test.info().title).toBe("details @quick");
    expect(info.titlePath).toEqual(["runner.spec.ts", "details @quick"]);
    expect([...info.tags].sort()).toEqual(["@a", "@quick"]);
    expect(info.annotations).toMatchObject([{ type: "issue", description: "x" }]);
    expect(await test.step("a step", () => 7)).toBe(7);
  },
);

test.describe("a block @outer", { tag: "@b", annotation: { type: "owner" } }, () => {
  test.describe.configure({ timeout: 12_345, retries: 2 });

  test("passes its details and timeout on", { tag: ["@c"] }, ({}, info) => {
    expect(info.tags).toEqual(["@outer", "@b", "@c"]);
    expect(info.annotations).toMatchObject([{ type: "owner" }]);
    expect(info.timeout).toBe(12_345);
  });

  test.describe("with fewer retries", () => {
    test.describe.configure({ retries: 1 });
    test.setTimeout(23_456);
    test("fails with attempt 1 of 23456: after as many as the nearest block allows", ({}, info) => {
      expect(info.retry, `attempt ${info.retry} of ${info.timeout}`).toBe(2);
    });
  });
});

test("slow triples the timeout", ({}, info) => {
  test.setTimeout(20_000);
  test.slow();
  expect(info.timeout).toBe(60_000);
});

test("a false condition does not skip", () => {
  test.skip(false, "never");
  expect(test.info().expectedStatus).toBe("passed");
});

test.skip("skips: declared", () => expect(1).toBe(2));
test.fixme("skips: fixme", () => expect(1).toBe(2));
test("skips: from the body", () => {
  test.skip(true, "why");
  expect(1).toBe(2);
});
test.describe("a block with a condition", () => {
  test.skip(({ name }) => name === "world");
  test("skips: by a fixture", () => expect(1).toBe(2));
});
test.describe.skip("a skipped block", () => {
  test("skips: with its block", () => expect(1).toBe(2));
});

test.fail("an expected failure passes", () => expect(1).toBe(2));
test.fail("fails: an expected failure that passes", () => expect(1).toBe(1));

test("fails with second: soft assertions go on, and fail at the end", () => {
  expect.soft(1, "first").toBe(2);
  expect.soft(test.info().errors, "second").toHaveLength(0);
});

test("fails with getByRole('alert'): a soft web-first assertion", async ({ page }) => {
  await page.setContent("<p>x</p>");
  await expect.soft(page.getByRole("alert")).toBeVisible({ timeout: 100 });
});

test("fails with timeout of 200ms exceeded: a test that hangs", async () => {
  test.setTimeout(200);
  await new Promise(() => {});
});

test("fails with doesn't exist: a missing baseline", () =>
  expect("x").toMatchSnapshot("absent.txt"));
test("fails: a baseline that differs", () => expect("x").toMatchSnapshot("order.txt"));

test("fails with wrong question: a listener that throws", async ({ page }) => {
  await page.setContent("<p>x</p>");
  page.on("dialog", async (dialog) => {
    await dialog.dismiss();
    expect(dialog.message(), "wrong question").toBe("b");
  });
  await page.evaluate(() => confirm("a"));
  await page.waitForTimeout(200);
});

const leaky = base.extend<{ leak: void }>({
  leak: async ({}, use) => {
    await use();
    throw new Error("in teardown");
  },
});
leaky("fails with in teardown: a fixture that throws late", ({ leak }) =>
  expect(leak).toBeUndefined(),
);

test.describe("after a failure in a serial block", () => {
  test.describe.configure({ mode: "serial" });
  test("fails with toBe: the first", () => expect(1, "toBe").toBe(2));
  test("skips: the rest", () => expect(1).toBe(1));
});
