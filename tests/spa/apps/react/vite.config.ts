import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// Plugins take this for a sign of CommonJS.
if ("__filename" in globalThis) throw new Error("loaded in an unusual process");

export default defineConfig({
  plugins: [
    react(),
    { name: "helper-server", configureServer: () => writeFileSync("helper-started", "") },
  ],
  define: { BUILD_NAME: JSON.stringify("nightly") },
  resolve: { alias: { "~": fileURLToPath(new URL("src", import.meta.url)) } },
  server: { proxy: process.env.VITE_BACKEND ? { "/proxied": process.env.VITE_BACKEND } : {} },
});
