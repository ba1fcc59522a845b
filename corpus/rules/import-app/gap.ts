import { test } from "./helpers/test_helper";

test("the fixture is not there", async ({ po }) => {
  await po.importApp("absent"); // gap: missing-fixture
});
