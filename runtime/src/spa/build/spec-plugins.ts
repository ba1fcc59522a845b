/** Vite plugins that load specs and their helpers the way Playwright does. */

import { createRequire } from "node:module";
import path from "node:path";

import { transform } from "esbuild";
import type { Plugin } from "vitest/config";

import type { PathAliases, Settings } from "../settings";

/** Until 1.65, Playwright assigns class fields whatever the tsconfig says. */
function canDefineFields(root: string): boolean {
  const { version } = createRequire(path.resolve(root, "package.json"))(
    "@playwright/test/package.json",
  );
  return version.localeCompare("1.65", "en", { numeric: true }) >= 0;
}

/** Playwright supports decorators, and ignores tsconfig's emit options but for those on class fields. */
export function compileLikePlaywright({ supportDir, assignsFields }: Settings): Plugin {
  let root = "";
  return {
    name: "migrate:compile-like-playwright",
    enforce: "pre",
    configResolved: (config) => void (root = config.root),
    async transform(source, id) {
      if (!/\.[cm]?tsx?$/.test(id) || id.includes("/node_modules/")) return null;
      if (id.includes(`/${supportDir}/`)) return null;
      const useDefineForClassFields = !assignsFields && canDefineFields(root);
      // Vite compiles the result again, and may drop a bare field that resets an inherited one.
      const mustLower = useDefineForClassFields && /\bextends\b/.test(source);
      const compiled = await transform(source, {
        loader: id.endsWith("x") ? "tsx" : "ts",
        target: "node20",
        jsx: "automatic",
        sourcefile: id,
        sourcemap: mustLower ? "inline" : true,
        tsconfigRaw: { compilerOptions: { useDefineForClassFields } },
      });
      // In one pass, esbuild would set the constructor's properties before the fields.
      const lowering = { sourcefile: id, sourcemap: true, supported: { "class-field": false } };
      const { code, map } = mustLower ? await transform(compiled.code, lowering) : compiled;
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
