import { test } from "./helpers/test_helper";

test("the reply is not there", async ({ po }) => {
  await po.sendPrompt("tc=absent"); // gap: missing-fixture
});
