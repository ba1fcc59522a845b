import path from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: {
      "@": path.join(import.meta.dirname, "src"),
      electron: path.join(import.meta.dirname, "src/bridge/electron.ts"),
    },
  },
  test: {
    include: ["src/**/*.{test,spec}.{ts,tsx}", "scripts/*.test.ts"],
    environment: "happy-dom",
    // The hybrid harness runs the main process here too, and that calls the model's server.
    environmentOptions: { happyDOM: { settings: { fetch: { disableSameOriginPolicy: true } } } },
    setupFiles: ["src/testing/hybrid.setup.ts"],
    // The database is a singleton, so each file needs a process of its own.
    pool: "forks",
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
});
