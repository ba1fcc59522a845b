/**
 * Bundles one of the app's two processes into a function that starts it afresh on every call. The bundle and its V8
 * code cache are reused until an input file changes.
 */

import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import type { BuildOptions, Plugin } from "esbuild";
import { cached, publish } from "./cache";
import { inCheckout, ROOT } from "./checkout";
import { reactCompilerPlugin } from "./react_compiler";

/** Module source that stands in for an import. `from` narrows it to some importers. */
export interface StandIn {
  module: string;
  from?: string;
  source: string;
}

export interface Recipe {
  name: string;
  entry: string;
  standIns: StandIn[];
  options: BuildOptions;
  usesReactCompiler?: boolean;
  /** The text around the bundle; together they must make a function expression. */
  wrapper: [string, string];
}

function standInPlugin(standIns: StandIn[]): Plugin {
  return {
    name: "stand-ins",
    setup(build) {
      standIns.forEach(({ module, from }, index) => {
        build.onResolve({ filter: new RegExp(`^(?:${module})$`) }, ({ importer, namespace }) => {
          const importerMatches = !from || new RegExp(from).test(importer.replaceAll("\\", "/"));
          if (namespace === "stand-in" || !importerMatches) return undefined;
          return { namespace: "stand-in", path: String(index) };
        });
      });
      build.onLoad({ filter: /./, namespace: "stand-in" }, (found) => ({
        contents: standIns[Number(found.path)]?.source,
        resolveDir: ROOT,
      }));
    },
  };
}

async function build(recipe: Recipe): Promise<{ text: string; inputs: string[] }> {
  const esbuild = await import("esbuild");
  const tsconfig = inCheckout("tsconfig.app.json");
  const result = await esbuild.build({
    absWorkingDir: ROOT,
    stdin: { contents: recipe.entry, resolveDir: ROOT },
    bundle: true,
    write: false,
    metafile: true,
    logLevel: "silent",
    jsx: "automatic",
    // Minified, since each test file reads the whole bundle. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 400,
    legalComments: "none",
    tsconfig,
    plugins: [
      standInPlugin(recipe.standIns),
      ...(recipe.usesReactCompiler ? [reactCompilerPlugin()] : []),
    ],
    ...recipe.options,
  });
  const [before, after] = recipe.wrapper;
  const inputs = Object.keys(result.metafile?.inputs ?? {});
  return {
    text: `${before}\n${result.outputFiles?.[0]?.text}\n${after}`,
    inputs: [tsconfig, ...inputs.map((input) => path.resolve(ROOT, input.replace(/\?raw$/, "")))],
  };
}

export interface Bundle<Start> {
  start: Start;
  /** Call after a test, when V8 has compiled the functions that tests really use. */
  keepCompiledCode(): void;
}

export async function loadBundle<Start>(recipe: Recipe): Promise<Bundle<Start>> {
  const file = await cached(`${recipe.name}.js`, recipe, () => build(recipe));
  const codeFile = `${file}.v8`;
  const cachedData = fs.existsSync(codeFile) ? fs.readFileSync(codeFile) : undefined;
  const script = new vm.Script(fs.readFileSync(file, "utf8"), { filename: file, cachedData });
  let kept = cachedData !== undefined && !script.cachedDataRejected;
  return {
    start: script.runInThisContext(),
    keepCompiledCode() {
      if (!kept) publish(codeFile, script.createCachedData());
      kept = true;
    },
  };
}
