import { test } from "./helpers/test_helper";

test("the library is not open", async ({ po }) => {
  await po.promptLibrary.createPrompt({ title: "Tidy", content: "Tidy up." }); // gap: needs-dom
});
