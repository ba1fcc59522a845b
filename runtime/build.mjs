// Builds the package's `dist` into the folder that is given, or beside this file.

import fs from "node:fs";
import path from "node:path";

import { build } from "esbuild";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";

const here = import.meta.dirname;
const outdir = path.resolve(process.argv[2] ?? path.join(here, "dist"));
const json = (name) => JSON.parse(fs.readFileSync(path.join(here, name), "utf8"));
const manifest = json("package.json");
const { public: PUBLIC, startedByPath } = json("entries.json");
const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const inFolder = (entries, folder, ending) =>
  Object.fromEntries(
    Object.entries(entries).map(([name, file]) => [name, path.join(folder, file + ending)]),
  );

/** The licences of the libraries in an output file, as a comment. */
function licences(inputs) {
  const folders = inputs.flatMap(
    (input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].map((folder) => {
    const files = fs
      .readdirSync(path.resolve(here, folder))
      .filter((name) => /^licen[cs]e/i.test(name));
    const terms = files.map((name) => fs.readFileSync(path.resolve(here, folder, name), "utf8"));
    return [folder.split("node_modules/").at(-1), ...terms].join("\n\n");
  });
  return texts
    .map((text) => `${text.trim().replace(/^/gm, "// ").replace(/\s+$/gm, "")}\n\n`)
    .join("");
}

async function buildScripts(entries, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: here,
    entryPoints: inFolder(entries, "src", ".ts"),
    // Written as if beside `src`, where the source maps then point.
    outdir: "dist",
    outExtension: { ".js": ".mjs" },
    chunkNames: "shared-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // A link to node_modules must not show in the output.
    preserveSymlinks: true,
    external: [...external, "bufferutil", "utf-8-validate"],
    // For bundled CommonJS that requires Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    sourcemap: true,
    sourcesContent: false,
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "error",
    ...options,
  });
  for (const { path: file, text } of outputFiles) {
    const name = path.basename(file);
    const notes = licences(Object.keys(metafile.outputs[`dist/${name}`].inputs));
    fs.writeFileSync(
      path.join(outdir, name),
      text.replace(/^(?=\/\/# sourceMappingURL)/m, () => notes),
    );
  }
}

async function buildDeclarations() {
  const folder = path.join(outdir, "declarations");
  const { config } = ts.readConfigFile(path.join(here, "../tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, here);
  const source = path.join(here, "src");
  const program = ts.createProgram(ts.sys.readDirectory(source, [".ts"]), {
    ...options,
    // Reading the libraries' types would take four times as long, and no public type is inferred from them.
    noResolve: true,
    types: [],
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: source,
    outDir: folder,
  });
  const { diagnostics } = program.emit();
  if (diagnostics.length)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
  const bundle = await rollup({
    input: inFolder(PUBLIC, folder, ".d.ts"),
    external: (id) => !id.startsWith(".") && !path.isAbsolute(id),
    plugins: [dts()],
    logLevel: "silent",
  });
  await bundle.write({
    dir: outdir,
    entryFileNames: "[name].d.mts",
    chunkFileNames: "types-[hash].d.mts",
  });
  fs.rmSync(folder, { recursive: true });
}

fs.mkdirSync(outdir, { recursive: true });
const { playwright, ...others } = PUBLIC;
await buildScripts({ ...others, ...startedByPath });
// Playwright may compile this one to CommonJS, where the banner's `import.meta` is an error.
await buildScripts({ playwright }, { banner: {} });
await buildDeclarations();
