import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a named snapshot", async ({ po }) => {
  await po.sendPrompt("hi");
  expect(fs.readFileSync("package.json")).toMatchSnapshot("package.txt");
});
