/**
 * Joins the app into one script that a page can evaluate afresh. The app's files are compiled by its
 * own Vite plugins; its dependencies go straight to esbuild, as they do in Vite's dev server.
 */

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

import {
  build,
  type OnResolveArgs,
  type OnResolveResult,
  type Plugin,
  type PluginBuild,
} from "esbuild";
import type { ViteDevServer } from "vite";

const DEPENDENCY_SCRIPT = /\/node_modules\/[^?\0]*\.(?:[cm]?js|json)(?=(?:\?v=\w+)?$)/;

// What compiled modules import from Vite's client, which would otherwise open a socket.
const CLIENT = `
  const styles = new Map();
  export function updateStyle(id, css) {
    const style = styles.get(id) ?? document.createElement("style");
    style.textContent = css;
    if (!styles.has(id)) document.head.appendChild(style);
    styles.set(id, style);
  }
  export function removeStyle(id) { styles.get(id)?.remove(); styles.delete(id); }
  export const createHotContext = () => new Proxy({ data: {} }, { get: (hot, name) => hot[name] ?? (() => {}) });
  export const injectQuery = (url) => url;`;

// Looking a global up in a vm context is slow, so the built-ins become local variables.
const BUILT_INS = `Object, Array, Symbol, String, Number, Boolean, Function, RegExp, Error, TypeError, Promise,
  Map, Set, WeakMap, WeakSet, WeakRef, Reflect, Proxy, JSON, Math, parseInt, parseFloat, isNaN, isFinite,
  Infinity, NaN, undefined, window, document, console, globalThis`;

/** What the nearest package.json says: a boolean, a list of patterns, or nothing. */
function sideEffectsOf(file: string): unknown {
  const folder = path.dirname(file);
  const manifest = path.join(folder, "package.json");
  if (!existsSync(manifest)) return folder === file ? undefined : sideEffectsOf(folder);
  return JSON.parse(readFileSync(manifest, "utf8").trimStart()).sideEffects;
}

function throughVite(server: ViteDevServer, withMaps: boolean): Plugin {
  const { base, root } = server.config;
  const resolved = new Map<string, Promise<OnResolveResult | undefined>>();

  /** A URL in compiled code, as Vite's own middleware would read it. */
  const unwrap = (url: string): string =>
    (url.startsWith(base) ? url.slice(base.length - 1) : url)
      .replace(/([?&])import=?(?:&|$)/, "$1")
      .replace(/[?&]$/, "")
      .replace(/^\/@id\//, "")
      .replace("__x00__", "\0");

  async function resolve(
    esbuild: PluginBuild,
    args: OnResolveArgs,
  ): Promise<OnResolveResult | undefined> {
    const inDependency = args.namespace === "file" && path.isAbsolute(args.importer);
    const url = inDependency ? args.path : unwrap(args.path);
    if (url === "/@vite/client") return { path: url, namespace: "client" };
    if (/^(https?:)?\/\//.test(url)) return { external: true };
    const custom = { "node-resolve": { isRequire: args.kind === "require-call" } };
    const importer = inDependency ? args.importer : path.join(root, "index.html");
    const id = (await server.pluginContainer.resolveId(url, importer, { custom }))?.id;
    if (id?.includes("__vite-browser-external")) return { path: url, namespace: "empty" };
    const script =
      id && !url.startsWith("/@vite/") && DEPENDENCY_SCRIPT.test(id) && id.replace(/\?v=\w+$/, "");
    if (script) {
      const sideEffects = sideEffectsOf(script);
      // esbuild matches the patterns. It is not asked otherwise, since it lists the folders anew for each call.
      return Array.isArray(sideEffects)
        ? esbuild.resolve(script, { kind: args.kind, resolveDir: root, pluginData: "resolved" })
        : { path: path.normalize(script), sideEffects: sideEffects !== false };
    }
    if (!id && inDependency) return undefined;
    const address =
      id && inDependency ? (path.isAbsolute(id) ? path.posix.join("/@fs", id) : id) : url;
    return { path: id ?? url, namespace: "vite", pluginData: address };
  }

  return {
    name: "through-vite",
    setup(esbuild) {
      const cached = (args: OnResolveArgs): Promise<OnResolveResult | undefined> | undefined => {
        if (args.pluginData === "resolved") return undefined;
        const { importer, namespace, kind } = args;
        // A bare import means the same throughout a package.
        const owner = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(importer)?.[0];
        const key = [
          args.path,
          kind,
          namespace === "file" && (args.path[0] === "." ? importer : owner),
        ].join("\n");
        if (!resolved.has(key)) resolved.set(key, resolve(esbuild, args));
        return resolved.get(key);
      };
      // A dependency's relative imports of scripts, the great majority, never leave esbuild.
      esbuild.onResolve(
        { filter: /^[^.]|\.(css|s[ac]ss|less|vue|svg|png|jpe?g|gif|webp|wasm)$|\?/ },
        cached,
      );
      esbuild.onLoad({ filter: /^/, namespace: "client" }, () => ({ contents: CLIENT }));
      esbuild.onLoad({ filter: /^/, namespace: "empty" }, () => ({
        contents: "module.exports = {};",
      }));
      esbuild.onLoad({ filter: /^/, namespace: "vite" }, async ({ path: id, pluginData }) => {
        const { code = "", map } = (await server.transformRequest(String(pluginData))) ?? {};
        const sources = [path.relative(root, id.replace(/\?.*/s, ""))];
        const inline = (): string =>
          Buffer.from(JSON.stringify({ ...map, sources })).toString("base64");
        const comment =
          withMaps && map?.mappings
            ? `//# sourceMappingURL=data:application/json;base64,${inline()}`
            : "";
        return { contents: `${code}\n${comment}`, loader: "js", resolveDir: root };
      });
    },
  };
}

/** An expression whose value is a promise for the end of the entries' evaluation, or else its source map. */
export async function bundle(
  server: ViteDevServer,
  entries: string[],
  isMap = false,
): Promise<string> {
  const start = `(({${BUILT_INS.replace(/\s+/g, " ")}}, __importMeta) => (async () => {"use strict";`;
  const end = `})())(this, {url: location.origin + ${JSON.stringify(entries[0])}})`;
  const { outputFiles } = await build({
    // Vite's `define` constants are globals that /@vite/env sets.
    stdin: {
      contents: ["/@vite/env", ...entries]
        .map((url) => `import ${JSON.stringify(url)};`)
        .join("\n"),
    },
    absWorkingDir: process.cwd(),
    bundle: true,
    write: false,
    outfile: "app.js",
    banner: { js: start },
    footer: { js: end },
    sourcemap: isMap && "external",
    sourcesContent: false,
    format: "esm",
    platform: "browser",
    target: `node${process.versions.node}`,
    logLevel: "silent",
    legalComments: "none",
    define: {
      "import.meta": "__importMeta",
      "process.env.NODE_ENV": JSON.stringify(process.env.NODE_ENV),
      ...server.config.optimizeDeps.esbuildOptions?.define,
    },
    plugins: [throughVite(server, isMap)],
  });
  return outputFiles.find(({ path: file }) => file.endsWith(isMap ? ".map" : ".js"))?.text ?? "";
}
