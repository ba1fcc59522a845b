import { test } from "./helpers/test_helper";

test("the harness sees one app's files", async ({ po }) => {
  await po.importApp("with-rules");
  await po.importApp("with-rules");
  await po.snapshotAppFiles({ name: "second" }); // gap: second-app-files
});
