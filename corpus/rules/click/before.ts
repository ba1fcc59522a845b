import { test } from "./helpers/test_helper";

test("a turn is cancelled", async ({ po }) => {
  await po.sendPrompt("hi", { skipWaitForCompletion: true });
  await po.page.getByRole("button", { name: "Cancel generation" }).click();
});
