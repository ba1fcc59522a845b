import { test } from "./helpers/test_helper";

test("no app is open", async ({ po }) => {
  await po.openContextFilesPicker(); // gap: page-state
});
