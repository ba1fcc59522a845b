import { test } from "./helpers/test_helper";

test("there is nothing to retry", async ({ po }) => {
  await po.importApp("with-rules");
  await po.chatActions.clickRetry(); // gap: page-state
});
