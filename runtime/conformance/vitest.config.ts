/** Runs the conformance cases on the vitest host, and the runtime's own tests. */

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

export default defineConfig(({ mode }) => ({
  root: here("."),
  cacheDir: here("../../node_modules/.vite/conformance"),
  resolve: { alias: { "@playwright/test": here("../src/vitest/index.ts") } },
  test:
    mode === "cases"
      ? {
          include: ["cases/*.spec.ts"],
          setupFiles: [here("vitest.setup.ts")],
          isolate: false,
          maxWorkers: 1,
        }
      : { dir: here("../tests"), include: ["*.test.ts"], maxWorkers: 1 },
}));
