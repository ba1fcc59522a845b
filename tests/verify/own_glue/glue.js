// Makes ../two_engines a harness app: this mounts its page in the test's process.
import fs from "node:fs";
import { vi } from "vitest";
import * as runtime from "./migrated/support/page/index";

export { migratedFrom } from "./migrated/support/page/index";

async function page({}, use) {
  vi.stubGlobal("fetch", async () => new Response(""));
  document.body.innerHTML = "<main></main>";
  new Function(fs.readFileSync("main.js", "utf8"))();
  await use(runtime.createPage({}));
}

vi.doMock("@playwright/test", () => runtime);
runtime.configure({ testDir: "e2e", timeout: 120_000, expectTimeout: 30_000, fixtures: { page }, overrides: { page } });
