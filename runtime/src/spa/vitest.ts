/** The vitest configuration for migrated tests. It is separate from that of the app's unit tests. */

import path from "node:path";
import { fileURLToPath } from "node:url";

import type { ViteUserConfig } from "vitest/config";

import { builtFile } from "./build/files";
import { compileLikePlaywright, tsconfigPaths } from "./build/spec-plugins";
import type { Settings } from "./settings";

export type { Settings };

/** `configUrl` is the `import.meta.url` of a config file in the project root. */
export function migratedTests(settings: Settings, configUrl: string): ViteUserConfig {
  const root = path.dirname(fileURLToPath(configUrl));
  return {
    root,
    plugins: [compileLikePlaywright(settings), tsconfigPaths(root, settings)],
    resolve: {
      alias: [{ find: /^(@playwright|playwright)\/test$/, replacement: builtFile("page") }],
    },
    // The specs import no CSS; this keeps Vite from loading the app's PostCSS plugins a second time.
    css: { postcss: {} },
    test: {
      include: settings.include,
      // Each page load makes its own window, so files need no DOM of their own and can share a worker.
      environment: "node",
      isolate: false,
      pool: "forks",
      globalSetup: builtFile("global-setup"),
      provide: { migrateSettings: { ...settings, root } },
      // No test imports the app, so watch mode has to be told about it.
      forceRerunTriggers: [
        path.posix.join(root.replaceAll("\\", "/"), settings.appFolder, "src/**"),
      ],
    },
  };
}
