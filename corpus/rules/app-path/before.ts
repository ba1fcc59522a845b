import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a file check", async ({ po }) => {
  await po.sendPrompt("hi");
  const folder = await po.appManagement.getCurrentAppPath();
  expect(fs.existsSync(`${folder}/index.html`)).toBe(true);
});
