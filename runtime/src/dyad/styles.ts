/** The app's own style sheet, compiled by its own Tailwind, so that `hidden` hides. */

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { cached } from "./cache";
import { inCheckout } from "./checkout";

interface Compiler {
  compile(
    css: string,
    options: { base: string; onDependency(file: string): void },
  ): Promise<{ build(candidates: string[]): string }>;
}

interface Oxide {
  Scanner: new (options: { sources: object[] }) => { scan(): string[]; files: string[] };
}

export async function loadAppCss(): Promise<string> {
  const entry = inCheckout("src/styles/globals.css");
  const file = await cached("styles.css", entry, async () => {
    // These two packages come with the app's Vite plugin.
    const requireFromApp = createRequire(inCheckout("package.json"));
    const { compile }: Compiler = requireFromApp("@tailwindcss/node");
    const { Scanner }: Oxide = requireFromApp("@tailwindcss/oxide");
    const inputs = [entry];
    const compiler = await compile(fs.readFileSync(entry, "utf8"), {
      base: path.dirname(entry),
      onDependency: (dependency) => inputs.push(dependency),
    });
    const base = inCheckout("src");
    const scanner = new Scanner({
      sources: [
        { base, pattern: "**/*.{ts,tsx}", negated: false },
        { base, pattern: "**/*.test.{ts,tsx}", negated: true },
      ],
    });
    return { text: compiler.build(scanner.scan()), inputs: [...inputs, ...scanner.files] };
  });
  return fs.readFileSync(file, "utf8");
}
