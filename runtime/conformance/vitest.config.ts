/** Runs the conformance cases on the runtime, once for each DOM library, and the runtime's own tests. */

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const here = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

export default defineConfig({
  root: here("."),
  cacheDir: here("../../node_modules/.vite/conformance"),
  resolve: { alias: { "@playwright/test": here("../src/vitest/index.ts") } },
  test: process.env.CONFORMANCE_DOM
    ? { include: ["cases/*.spec.ts"], setupFiles: [here("glue.ts")], isolate: false, maxWorkers: 1 }
    : { dir: here("../tests"), include: ["*.test.ts"], maxWorkers: 1 },
});
