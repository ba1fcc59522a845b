import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("words that no reply holds", async ({ po }) => {
  await po.sendPrompt("hi");
  await expect(po.page.getByText("Paused")).not.toBeVisible(); // gap: needs-dom
});

test("a reply that is still streaming", async ({ po }) => {
  await po.sendPrompt("tc=basic", { skipWaitForCompletion: true });
  await expect(po.page.getByText("A plain reply.")).toBeVisible(); // gap: needs-dom
});

test("what a card does not show", async ({ po }) => {
  await po.sendPrompt("hi");
  await expect(po.page.getByTestId("dyad-grep")).not.toContainText("x"); // gap: needs-dom
});

test("an option that changes the match", async ({ po }) => {
  await po.sendPrompt("hi");
  await expect(po.page.getByTestId("dyad-grep")).toContainText("x", { ignoreCase: true }); // gap: needs-dom
});

test("a control that is never used", async ({ po }) => { // gap: needs-dom
  await po.sendPrompt("hi");
  await expect(po.page.getByTestId("title-bar-app-name-button")).toBeVisible();
  expect(process.pid).toBeDefined();
});
