import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("there is no router to check", async ({ po }) => {
  await po.importApp("with-rules");
  expect(po.page.url()).toContain("/chat"); // gap: reads-back
});
