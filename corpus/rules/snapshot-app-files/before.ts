import { test } from "./helpers/test_helper";

test("chosen files", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  await po.snapshotAppFiles({ name: "written", files: ["index.html"] });
});
