/** Vite plugins that load specs and their helpers the way Playwright does. */

import path from "node:path";

import { transform } from "esbuild";
import type { Plugin } from "vitest/config";

import type { PathAliases, Settings } from "../settings";

/** Playwright ignores tsconfig's emit options, supports decorators, and assigns fields in the constructor. */
export function compileLikePlaywright({ supportDir }: Settings): Plugin {
  return {
    name: "migrate:compile-like-playwright",
    enforce: "pre",
    async transform(source, id) {
      if (!/\.[cm]?tsx?$/.test(id) || id.includes("/node_modules/")) return null;
      if (id.includes(`/${supportDir}/`)) return null;
      const { code, map } = await transform(source, {
        loader: id.endsWith("x") ? "tsx" : "ts",
        target: "node20",
        jsx: "automatic",
        sourcefile: id,
        sourcemap: true,
        tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
      });
      return { code, map };
    },
  };
}

function candidates(specifier: string, { paths }: PathAliases): string[] {
  const prefixLength = (pattern: string): number =>
    pattern.includes("*") ? pattern.indexOf("*") : Infinity;
  return Object.entries(paths)
    .sort(([a], [b]) => prefixLength(b) - prefixLength(a))
    .flatMap(([pattern, targets]) => {
      const [prefix = "", suffix] = pattern.split("*");
      if (suffix === undefined) return specifier === pattern ? targets : [];
      if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
      const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
      return targets.map((target) => target.replace("*", () => middle));
    });
}

export function tsconfigPaths(root: string, { aliases, supportDir }: Settings): Plugin {
  return {
    name: "migrate:tsconfig-paths",
    enforce: "pre",
    async resolveId(specifier, importer) {
      if (!importer || importer.includes("/node_modules/") || /^(\.|node:|\0)/.test(specifier))
        return null;
      if (path.isAbsolute(specifier) || importer.includes(`/${supportDir}/`)) return null;
      // The nearest tsconfig goes first. A migrated file has left its spec's folder, so the others follow.
      const closeness = ({ folder }: PathAliases): number =>
        path.relative(path.join(root, folder), importer).startsWith("..")
          ? -1
          : path.join(root, folder).length;
      for (const scope of [...aliases].sort((a, b) => closeness(b) - closeness(a))) {
        for (const target of candidates(specifier, scope)) {
          const found = await this.resolve(path.join(root, target), importer, { skipSelf: true });
          if (found) return found;
        }
      }
      return null;
    },
  };
}
