/** The folders that test apps are copied from: the scaffold and the import fixtures. */
import fs from "node:fs";
import path from "node:path";

const UNCHANGED = "[[UNCHANGED]]";
const NOT_APP_FILES = new Set([".DS_Store", ".git", "node_modules"]);

/** Paths relative to the folder, in the order in which the app lists files. */
export function filesIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_APP_FILES.has(name))
    .flatMap((entry) =>
      entry.isDirectory()
        ? filesIn(path.join(folder, entry.name)).map((file) => `${entry.name}/${file}`)
        : [entry.name],
    )
    .sort((a, b) => a.localeCompare(b));
}

export function bytesOf(folder: string, file: string): Buffer | undefined {
  const full = path.join(folder, file);
  return fs.existsSync(full) && fs.statSync(full).isFile() ? fs.readFileSync(full) : undefined;
}

/**
 * The content, with a marker in place of the fixture's own text if it begins with all of that.
 * The app's copy would not do as the reference: a bug may have damaged it too.
 */
export function maskFixtureText(content: string, fixture: string, file: string): string {
  const text = content.replaceAll("\r\n", "\n");
  const original = bytesOf(fixture, file)?.toString().replaceAll("\r\n", "\n");
  if (text === original) return UNCHANGED;
  if (original && text.startsWith(original)) return UNCHANGED + text.slice(original.length);
  return text === original?.trimEnd() ? "[[UNCHANGED, TRIMMED]]" : text;
}
