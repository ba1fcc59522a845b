/** Finds the project's own file behind an import, as Playwright's loader does. */

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";

import { createPathsMatcher, getTsconfig, parseTsconfig } from "get-tsconfig";

const ENDINGS = [".js", ".ts", ".jsx", ".tsx", ".cjs", ".mjs", ".cts", ".mts", ".json"];
const INSTALLED = /[\\/]node_modules[\\/]/;

function fileAt(base: string): string | undefined {
  const stems = [base.replace(/\.[cm]?jsx?$/, ""), base, path.join(base, "index")];
  const names = [base, ...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))];
  return names.find((name) => existsSync(name) && statSync(name).isFile());
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class Resolver {
  private readonly configDir: string;
  private readonly cache = new Map();

  constructor(configDir: string) {
    this.configDir = configDir;
  }

  /** No file for an installed package. Two for a package with separate files for `import` and `require`. */
  resolve(importer: string, specifier: string): string[] | undefined {
    if (isBuiltin(specifier)) return [];
    const folder = path.dirname(importer);
    const isPath = specifier.startsWith(".") || path.isAbsolute(specifier);
    const bases = isPath ? [path.resolve(folder, specifier)] : this.aliased(folder, specifier);
    const own = bases.map(fileAt).find(Boolean);
    const required = own ?? attempt(() => createRequire(importer).resolve(specifier));
    const found = [required, own || isPath ? undefined : this.inPackage(importer, specifier)];
    const files = new Set(found.flatMap((file) => (file ? realpathSync(file) : [])));
    return files.size ? [...files].filter((file) => !INSTALLED.test(file)) : undefined;
  }

  /** Resolves by the nearest tsconfig, or by any beside Playwright's config, which may name that tsconfig. */
  private aliased(folder: string, specifier: string): string[] {
    const nearest = ["tsconfig.json", "jsconfig.json"].map((name) =>
      attempt(() => getTsconfig(folder, name, this.cache)),
    );
    const others = readdirSync(this.configDir)
      .filter((name) => /^tsconfig\..+\.json$/.test(name))
      .map((name) => path.join(this.configDir, name))
      .map((file) => attempt(() => ({ path: file, config: parseTsconfig(file, this.cache) })));
    return [...nearest, ...others].flatMap(
      (found) => (found && attempt(() => createPathsMatcher(found)?.(specifier))) ?? [],
    );
  }

  /** What `import` gets of a package, which may also be a TypeScript file. */
  private inPackage(importer: string, specifier: string): string | undefined {
    const [, name = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
    const folders = createRequire(importer).resolve.paths(name) ?? [];
    const home =
      folders.map((folder) => path.join(folder, name)).find(existsSync) ??
      // Plug'n'Play has no folders.
      attempt(() => createRequire(importer)("pnpapi").resolveToUnqualified(name, importer));
    if (!home || INSTALLED.test(realpathSync(home))) return home;
    const { exports, module, main } = attempt(() => require(path.join(home, "package.json"))) ?? {};
    let target = exports?.[`.${rest}`] ?? (rest ? `.${rest}` : (exports ?? module ?? main ?? "."));
    while (typeof target === "object" && target)
      target = target.import ?? target.node ?? target.default;
    return fileAt(path.join(home, target ?? "."));
  }
}
