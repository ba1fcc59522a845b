import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    react(),
    { name: "helper-server", configureServer: () => writeFileSync("helper-started", "") },
  ],
  define: { BUILD_NAME: JSON.stringify("nightly") },
  resolve: { alias: { "~": fileURLToPath(new URL("src", import.meta.url)) } },
  server: { proxy: process.env.VITE_BACKEND ? { "/proxied": process.env.VITE_BACKEND } : {} },
});
