/** Released tests and teams' own glue import these names, so none may go. `-u` records new ones. */

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, it } from "vitest";

const PUBLIC = { page: "vitest/index", dyad: "dyad/index" };
const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

it("each public entry is exported, with its types", () => {
  const { exports } = JSON.parse(readFileSync(here("../package.json"), "utf8"));
  const wanted = Object.keys(PUBLIC).map((name) => [
    `./${name}`,
    { types: `./dist/${name}.d.mts`, default: `./dist/${name}.mjs` },
  ]);
  expect(exports).toEqual({ "./package.json": "./package.json", ...Object.fromEntries(wanted) });
});

it("the public names stay", async () => {
  const { metafile } = await build({
    absWorkingDir: here(".."),
    entryPoints: Object.entries(PUBLIC).map(([out, file]) => ({ out, in: `src/${file}.ts` })),
    outdir: ".",
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    metafile: true,
    write: false,
  });
  const lines = Object.entries(metafile.outputs).flatMap(([file, { exports }]) =>
    exports.map((name) => `${file.replace(/\.js$/, "")}: ${name}\n`),
  );
  await expect(lines.sort().join("")).toMatchFileSnapshot("public-names.txt");
});
