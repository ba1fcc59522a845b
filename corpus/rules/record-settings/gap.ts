import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("only the UI writes this setting", async ({ po }) => {
  await po.sendPrompt("hi");
  expect(po.settings.recordSettings().theme).toBe("dark"); // gap: reads-back
});
