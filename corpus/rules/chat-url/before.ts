import { test } from "./helpers/test_helper";

test("the chat's id goes into a prompt", async ({ po }) => {
  await po.importApp("with-rules");
  const id = po.page.url().split("id=")[1];
  await po.sendPrompt(`Summarize ${id}`);
});
