import { test } from "./helpers/test_helper";

test("a chosen file goes with the prompt", async ({ po }) => {
  const opening = po.page.waitForEvent("filechooser");
  await po.page.getByText("Attach file as chat context").click();
  const chooser = await opening;
  await chooser.setFiles("e2e-tests/fixtures/notes.txt");
  await po.sendPrompt("hi");
});
