// These need a real browser, so they stay in Playwright.

import { expect } from "@playwright/test";

import { test } from "./helpers/test_helper";

test("the preview shows the approved page", async ({ po }) => {
  await po.setUp();
  await po.sendPrompt("tc=write-index");
  await po.page.getByRole("button", { name: "Preview" }).click();
  const heading = po.page.frameLocator("iframe").getByRole("heading");
  await expect(heading).toHaveText("A blank page");

  await po.approveProposal();
  await expect(heading).toHaveText("First draft");
});

test("prompts sit to the right of replies", async ({ po }) => {
  await po.setUp();
  await po.sendPrompt("tc=chat1");

  const prompt = (await po.page.getByTestId("user-message").boundingBox())!;
  const reply = (await po.page.getByTestId("assistant-message").boundingBox())!;
  expect(prompt.x).toBeGreaterThan(reply.x + reply.width);
});
