import { test } from "./helpers/test_helper";

test("an option that no rule knows", async ({ po }) => {
  await po.setUpAzure({ region: "north" }); // gap: unknown-option
  await po.sendPrompt("hi");
});
