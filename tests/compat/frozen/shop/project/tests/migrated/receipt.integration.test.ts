import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startShop } from "../harness";

let harness: ReturnType<typeof startShop>;
import { sleep } from "./support/steps";

// Migrated from e2e/receipt.spec.ts.
describe("prints the total (integration)", () => {
  beforeAll(async () => {
    harness = startShop();
  }, 30_000);

  afterAll(async () => {
    harness.stop();
  });

  it("prints the total", async () => {
    await harness.add(7, 1);
    await sleep(1);
    expect(String(await harness.receipt())).toMatchSnapshot();
  }, 60_000);
});

// migrate:1 {"spec":"e2e/receipt.spec.ts","target":"node","name":"receipt.integration.test.ts","rendered":"03e41907bbf5","content":"03e41907bbf5","released":[["prints the total","aa52bbe4e089"]]}
