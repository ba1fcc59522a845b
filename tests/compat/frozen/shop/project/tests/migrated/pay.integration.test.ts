import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startShop } from "../harness";

let harness: ReturnType<typeof startShop>;

// Migrated from e2e/pay.spec.ts.
describe("pays by card (integration)", () => {
  beforeAll(async () => {
    harness = startShop();
  }, 30_000);

  afterAll(async () => {
    harness.stop();
  });

  it("pays by card", async () => {
    await harness.add(3, 1);
    await harness.checkOut("CARD", { tip: 0 });
    expect(harness.total()).toBe(0);
  }, 60_000);
});

// migrate:1 {"spec":"e2e/pay.spec.ts","target":"node","name":"pay.integration.test.ts","rendered":"dbdf99c7c988","content":"dbdf99c7c988","released":[["pays by card","f3885aa429ad"]]}
