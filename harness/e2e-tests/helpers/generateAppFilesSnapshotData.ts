import fs from "node:fs";
import path from "node:path";

export interface AppFile {
  relativePath: string;
  content: string;
}

const SKIPPED = [".git", ".gitattributes", "node_modules"];

/** Every file under `folder`, sorted, with its path from `root`. */
export function generateAppFilesSnapshotData(folder: string, root: string): AppFile[] {
  const entries = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !SKIPPED.includes(name));
  const files = entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return generateAppFilesSnapshotData(file, root);
    const relativePath = path.relative(root, file).replaceAll(path.sep, "/");
    return [{ relativePath, content: fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n") }];
  });
  return files.toSorted((a, b) => a.relativePath.localeCompare(b.relativePath, "en"));
}
