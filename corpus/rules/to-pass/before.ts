import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("the limit is kept", async ({ po }) => {
  await po.sendPrompt("hi");
  await expect(async () => {
    expect(fs.existsSync("lock")).toBe(false);
  }).toPass({ timeout: 500, intervals: [50] });
});
