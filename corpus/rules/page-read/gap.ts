import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("the page's own words", async ({ po }) => {
  await po.sendPrompt("hi");
  console.log(await po.page.getByTestId("messages-list").textContent()); // gap: needs-dom
});

test("what the page lacks", async ({ po }) => {
  await po.sendPrompt("hi");
  const shown = await po.page.getByTestId("messages-list").textContent();
  expect(shown).not.toContain("[[dyad-dump-path="); // gap: needs-dom
});
