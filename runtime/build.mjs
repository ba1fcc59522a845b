// `node build.mjs package FOLDER` builds the `dist` of harness apps' npm package, and
// `node build.mjs emulator FOLDER` the scripts that run a web app's tests, with all their libraries.

import fs from "node:fs";
import path from "node:path";

import { build } from "esbuild";

import { editJsdom } from "./jsdom-edits.mjs";

const here = import.meta.dirname;
const [kind, outdir] = [process.argv[2], path.resolve(process.argv[3])];
const manifest = JSON.parse(fs.readFileSync(path.join(here, "package.json"), "utf8"));
const PUBLIC = { page: "vitest/index", dyad: "dyad/index" };
const OPTIONAL = ["bufferutil", "utf-8-validate", "canvas"];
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
    bundle: true,
    platform: "node",
    target: "node20",
    // A link to node_modules must not show in the output.
    preserveSymlinks: true,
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
      text.replace(/(?=\/\/# sourceMappingURL\S*\n$)|$/, () => notes),
    );
  }
}

async function buildDeclarations() {
  const { rollup } = await import("rollup");
  const { dts } = await import("rollup-plugin-dts");
  const { default: ts } = await import("typescript");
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

async function buildPackage() {
  await buildScripts(PUBLIC, {
    outExtension: { ".js": ".mjs" },
    chunkNames: "shared-[hash]",
    splitting: true,
    format: "esm",
    external: [
      ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
      ...OPTIONAL,
    ],
    // For bundled CommonJS that requires Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    sourcemap: true,
    sourcesContent: false,
  });
  await buildDeclarations();
}

async function buildEmulator() {
  const options = {
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    external: [...OPTIONAL, "./jsdom.cjs"],
    banner: {
      js: '"use strict"; const ownUrl = require("node:url").pathToFileURL(__filename).href;',
    },
    define: { "import.meta.url": "ownUrl" },
  };
  await buildScripts({ preload: "playwright/preload", worker: "playwright/worker" }, options);
  // An early Playwright may `import` it, and then finds the class only here.
  const footer = { js: "module.exports = module.exports.default;" };
  await buildScripts({ reporter: "playwright/reporter" }, { ...options, footer });
  const inject = ["src/loader/globals.ts"];
  await buildScripts({ injection: "playwright/injection" }, { ...options, inject });
  // jsdom looks for a helper of its XMLHttpRequest, which we replace.
  const define = { "require.resolve": "undefined" };
  await buildScripts(
    { jsdom: "loader/jsdom" },
    { ...options, banner: {}, define, plugins: [editJsdom] },
  );
}

fs.mkdirSync(outdir, { recursive: true });
await (kind === "emulator" ? buildEmulator() : buildPackage());
