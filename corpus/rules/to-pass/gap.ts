import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a block that must never pass", async ({ po }) => {
  await po.sendPrompt("hi");
  await expect(() => fs.readFileSync("lock")).not.toPass(); // gap: assertion-form
});
