/** The vitest configuration for migrated tests. It is separate from that of the app's unit tests. */

import { spawnSync } from "node:child_process";
import { realpathSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import type { ViteUserConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification, version } from "vitest/node";

import { specOf } from "../browsers/selection";
import { asGlob, builtFile, vitestCommand } from "./build/files";
import { compileLikePlaywright, tsconfigPaths } from "./build/spec-plugins";
import { runsIn, takenProjects } from "./projects";
import { SET_UP_VARIABLE, type SetUpRun, type Settings } from "./settings";

export type { Settings };

/**
 * Leaves each project the files that are its own. Only the global set-up has the Playwright config, and vitest
 * has found its files by then; this is also where it drops those of another shard.
 */
class LikePlaywright extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const { migrateApp, migrateSettings } = this.ctx.getRootProject().getProvidedContext();
    const { playwrightProjects: names = [], root, hasOwnServer, backends } = migrateSettings;
    const projects = takenProjects(migrateApp, migrateSettings);
    const own = files.filter(
      ({ project, moduleId }) =>
        !names.includes(project.name) || runsIn(project.name, projects, specOf(moduleId, root)),
    );
    if (!hasOwnServer && !backends.length) return super.sort(own);
    // Playwright's order, which tests that share a database may count on.
    const place = ({ project }: TestSpecification): number => names.indexOf(project.name);
    return own.sort((a, b) => place(a) - place(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

function asVitestProjects(names: string[]): object {
  const projects = names.map((name) => ({ extends: true, test: { name } }));
  return /^3\.[01]\./.test(version) ? { workspace: projects } : { projects };
}

/** `npx vitest` starts the project's vitest. Where the runtime has brought another, that one takes over. */
function handOver(): void {
  const [, started = "", ...args] = process.argv;
  if (!/vitest(\.mjs)?$/.test(started) || realpathSync(started) === vitestCommand()) return;
  // Vite deletes its bundle of the config once that has loaded, which here it never does.
  const bundle = /file:\S+\.timestamp-[\w-]+\.mjs/.exec(new Error().stack ?? "");
  if (bundle) rmSync(new URL(bundle[0]), { force: true });
  const { status } = spawnSync(process.execPath, [vitestCommand(), ...args], { stdio: "inherit" });
  process.exit(status ?? 1);
}

/** `configUrl` is the `import.meta.url` of a config file in the project root. */
export function migratedTests(settings: Settings, configUrl: string): ViteUserConfig {
  handOver();
  const root = path.dirname(fileURLToPath(configUrl));
  const setUp: SetUpRun | undefined = JSON.parse(process.env[SET_UP_VARIABLE] ?? "null");
  return {
    root,
    plugins: [compileLikePlaywright(settings), tsconfigPaths(root, settings)],
    resolve: {
      alias: [
        { find: /^(@playwright|playwright)\/test$/, replacement: builtFile("page") },
        // The tests' glue file leads to the entry for Playwright, which has no aliases of its own.
        { find: /^playwright-migrate-runtime\/playwright$/, replacement: builtFile("spa") },
      ],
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
      ...(!setUp && settings.playwrightProjects && asVitestProjects(settings.playwrightProjects)),
      sequence: { sequencer: LikePlaywright },
      provide: { migrateSettings: { ...settings, root } },
      // The global set-up adds the app's files.
      forceRerunTriggers: [],
      ...(setUp && {
        include: setUp.files.map((file) => asGlob(path.relative(root, file))),
        globalSetup: [],
        setupFiles: [builtFile("spa")],
        fileParallelism: false,
        provide: {
          migrateSettings: { ...settings, root, playwrightProjects: undefined },
          migrateApp: setUp.app,
        },
      }),
    },
  };
}
