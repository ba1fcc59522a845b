import { expect } from "@playwright/test";

import { commitSubjects, readFile, uncommittedFiles } from "./helpers/app_checkout";
import { test, testSkipIfWindows } from "./helpers/test_helper";

const WRITES = [
  { fixture: "dyad-write-angle", file: "src/foo/bar.tsx", content: "// BEGINNING OF FILE\n" },
  { fixture: "write-unicode", file: "docs/read me.txt", content: "naïve café, привет, 你好 🌍\n" },
];

for (const { fixture, file, content } of WRITES) {
  test(`${fixture} is written as given`, async ({ po }) => {
    await po.setUp({ autoApprove: true });
    await po.importApp("with-rules");
    await po.sendPrompt(`tc=${fixture}`);

    expect(readFile(await po.appManagement.getCurrentAppPath(), file)).toBe(content);
  });
}

testSkipIfWindows("a file is renamed and a folder deleted", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=rename-and-delete");

  await po.snapshotAppFiles({ name: "tidied" });
});

test("a renamed file's name can be used again", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=reuse-name");

  await po.snapshotAppFiles({ name: "reused-name", files: ["src/main.js", "src/start.js"] });
});

test("each reply with changes is one commit", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=write-index-2");
  await po.sendPrompt("tc=chat1");
  await po.sendPrompt("tc=rename-and-delete");

  const appPath = await po.appManagement.getCurrentAppPath();
  await expect(() => {
    expect(commitSubjects(appPath)).toEqual([
      "wrote 0, renamed 1, deleted 1 file(s)",
      "wrote 2, renamed 0, deleted 0 file(s)",
      "Start the app",
    ]);
  }).toPass({ timeout: 1_000 });
  expect(uncommittedFiles(appPath)).toEqual([]);
});
