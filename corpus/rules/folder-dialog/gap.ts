import * as eph from "electron-playwright-helpers";
import { test } from "./helpers/test_helper";

test("another dialog", async ({ po }) => {
  await eph.stubDialog(po.electronApp, "showSaveDialog", { filePath: "a" }); // gap: needs-dom
});
