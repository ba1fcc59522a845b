import path from "node:path";
import { expect, it } from "vitest";
import { anchored } from "../src/browsers/paths";

it("a config in another folder keeps the meaning of its paths", () => {
  const at = (name: string): string => path.resolve("/app/qa", name);
  const own = {
    globalSetup: "./start.ts",
    reporter: [["list"], ["./mine.ts", { outputFile: "r.txt" }]],
    webServer: [{ command: "serve" }],
    snapshotPathTemplate: "{testDir}/{arg}{ext}",
    projects: [{ testDir: "specs", testMatch: /a/, snapshotPathTemplate: "shots/{arg}{ext}" }],
  };
  expect(anchored(own as object, at("."), at(".."))).toEqual({
    testDir: at("."),
    globalSetup: at("start.ts"),
    reporter: [["list"], [at("mine.ts"), { outputFile: at("r.txt") }]],
    webServer: [{ command: "serve", cwd: at(".") }],
    snapshotPathTemplate: "{testDir}/{arg}{ext}",
    projects: [
      { testDir: at("specs"), testMatch: /a/, snapshotPathTemplate: at("shots/{arg}{ext}") },
    ],
  });
});
