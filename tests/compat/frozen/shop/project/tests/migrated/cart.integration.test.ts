import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startShop } from "../harness";

let harness: ReturnType<typeof startShop>;
import { sleep } from "./support/steps";

// Migrated from e2e/cart.spec.ts.
describe("cart > sums (integration)", () => {
  beforeAll(async () => {
    harness = startShop();
  }, 30_000);

  afterAll(async () => {
    harness.stop();
  });

  it("sums", async () => {
      await harness.add(4, 2);
      await harness.add(3, 1);
      expect(harness.total()).toBe(11);
    expect(String(await harness.receipt())).toMatchSnapshot();
  }, 60_000);
});

describe("cart > empties (integration)", () => {
  beforeAll(async () => {
    harness = startShop();
  }, 30_000);

  afterAll(async () => {
    harness.stop();
  });

  it("empties", async () => {
    await harness.add(3, 1);
    await harness.checkOut("COUPON", { tip: 2 });
    await sleep(1);
    expect(harness.total()).toBe(0);
  }, 60_000);
});

describe("cart > notifies (integration)", () => {
  beforeAll(async () => {
    harness = startShop();
  }, 30_000);

  afterAll(async () => {
    harness.stop();
  });

  it("notifies", async () => {
    await harness.add(3, 1);
    expect(harness.notices).toContain("Added 1");
  }, 60_000);
});

// migrate:1 {"spec":"e2e/cart.spec.ts","target":"node","name":"cart.integration.test.ts","tests":["922e5299","f993b3e6","406f3df9"],"rendered":"665a399f602f","content":"665a399f602f"}
