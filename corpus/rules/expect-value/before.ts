import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("negation and polling are kept", async ({ po }) => {
  await po.sendPrompt("hi");
  expect(fs.readdirSync(".")).not.toContain("core");
  await expect.poll(() => fs.existsSync("lock"), { intervals: [50] }).not.toBe(true);
});
