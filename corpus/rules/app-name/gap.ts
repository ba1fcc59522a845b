import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("support code chose the name", async ({ po }) => {
  await po.importApp("with-rules");
  expect(await po.appManagement.getCurrentAppName()).toBe("with-rules"); // gap: reads-back
});
