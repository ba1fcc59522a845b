import path from "node:path";
import { fileURLToPath } from "node:url";

/** Where the runtime's built files are: in the package, or in a project's copy of them. */
export const BUILT_FOLDER = path.dirname(fileURLToPath(import.meta.url));

/** The path of a name in entries.json. `migrate` finds these calls, to copy what they name. */
export function builtFile(name: string): string {
  return path.join(BUILT_FOLDER, `${name}.mjs`);
}
