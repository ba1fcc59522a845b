import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a picture", async ({ po }) => {
  await po.sendPrompt("hi");
  expect(fs.readFileSync("logo.png")).toMatchSnapshot("logo.png"); // gap: assertion-form
});
