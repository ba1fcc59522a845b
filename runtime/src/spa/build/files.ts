import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** Where the runtime's built files are: in the package, or in a project's copy of them. */
export const BUILT_FOLDER = path.dirname(fileURLToPath(import.meta.url));

/** The path of a name in entries.json. `migrate` finds these calls, to copy what they name. */
export function builtFile(name: string): string {
  return path.join(BUILT_FOLDER, `${name}.mjs`);
}

/** The command of the vitest that the runtime imports: the project's, or one that it has brought. */
export function vitestCommand(): string {
  return path.join(createRequire(import.meta.url).resolve("vitest/package.json"), "../vitest.mjs");
}

export function asGlob(file: string): string {
  return file.replaceAll("\\", "/").replace(/[*?()[\]{}!|+@]/g, "\\$&");
}
