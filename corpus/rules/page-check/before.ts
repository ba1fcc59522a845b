import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("replies and cards", async ({ po }) => {
  await po.sendPrompt("tc=basic");
  await expect(po.page.getByText("A plain reply.")).toBeVisible();
  await expect(po.page.getByText("A plain reply.").first()).toBeVisible();
  await expect(po.page.getByRole("button", { name: /a\.ts .*Edit/ })).toHaveCount(2);
  await expect(po.page.getByTestId("chat-error-box")).toHaveCount(0);
  const card = po.page.getByTestId("dyad-list-files").nth(1);
  await card.click();
  await expect(card).toMatchAriaSnapshot();
});
