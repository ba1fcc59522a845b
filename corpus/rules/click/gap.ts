import { test } from "./helpers/test_helper";

test("any other button", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByRole("button", { name: "Share" }).click(); // gap: needs-dom
});
