import { test } from "./helpers/test_helper";

test("a card's name", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.snapshotStableAria(po.page.getByTestId("dyad-grep").first(), "found");
});
