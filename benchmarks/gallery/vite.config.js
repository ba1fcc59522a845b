import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import react from "@vitejs/plugin-react";
import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";

// The jQuery pages load their libraries as classic scripts, as most such sites do.
const vendor = {
  name: "vendor",
  generateBundle() {
    for (const file of [
      "jquery/dist/jquery.min.js",
      "jquery-validation/dist/jquery.validate.min.js",
      "select2/dist/js/select2.min.js",
      "select2/dist/css/select2.min.css",
    ]) {
      this.emitFile({
        type: "asset",
        fileName: `vendor/${basename(file)}`,
        source: readFileSync(`node_modules/${file}`),
      });
    }
  },
};
const input = readdirSync("pages")
  .filter((file) => file.endsWith(".html"))
  .map((file) => `${import.meta.dirname}/pages/${file}`);

export default defineConfig({
  root: "pages",
  plugins: [react(), vue(), vendor],
  build: { outDir: "../dist", emptyOutDir: true, rollupOptions: { input } },
});
