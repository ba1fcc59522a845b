import { test } from "./helpers/test_helper";

test("the dialog leaves no code", async ({ po }) => {
  console.log("start");
  const dialog = await po.openProModesDialog({ location: "home" });
  await dialog.close();
  await po.sendPrompt("hi");
});
