import { test } from "./helpers/test_helper";

test("a helper that serves two lists", async ({ po }) => {
  await po.importApp("minimal");
  const dialog = await po.openContextFilesPicker();
  const count = async (id: string) => await po.page.getByTestId(id).count();
  console.log(await count("manual-context-files-remove-button"));
  console.log(await count("exclude-context-files-remove-button"));
  await dialog.close();
});
