import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a configured expect", async ({ po }) => {
  await po.sendPrompt("hi");
  expect.configure({ soft: true })(fs.existsSync("lock")).toBe(false); // gap: assertion-form
});
