/** What `migrate` read from the project, and what the global set-up hands to the workers. */

import type { Selection } from "../browsers/selection";

export interface PathAliases {
  /** The folder of the tsconfig. Like every path here, it is relative to the project root. */
  folder: string;
  paths: Record<string, string[]>;
}

export interface Settings {
  /** The migrated tests, as globs. */
  include: string[];
  supportDir: string;
  environment: "happy-dom" | "jsdom";
  appFolder: string;
  /** Empty when there is none, like the other strings that a project may lack. */
  viteConfig: string;
  hasIndexedDB: boolean;
  mode: string;
  env: Record<string, string>;
  serverPlugins: string[];
  playwrightConfig: string;
  playwrightProject: string;
  /** Where the tests run in several projects: all of them. Each is a vitest project of the same name. */
  playwrightProjects?: string[];
  /** Whether migrate.toml leaves the choice of projects to the Playwright config. */
  takesAllProjects?: boolean;
  baseURL: string;
  backends: string[];
  aliases: PathAliases[];
  /** Whether the tests' tsconfig has class fields assigned, and not defined. */
  assignsFields?: boolean;
  /** The `web` profile: Playwright starts the app, and the settings for Vite do not apply. */
  hasOwnServer?: boolean;
  /** What stands for `playwright test` in a project that wraps it. */
  playwrightCommand?: string[];
}

/** The parts of the Playwright config that apply to one of its projects. */
export interface PlaywrightProject {
  projectName: string;
  configDir: string;
  testDir: string;
  snapshotDir?: string;
  snapshotPathTemplate?: string;
  ariaSnapshotPathTemplate?: string;
  timeout?: number;
  expectTimeout?: number;
  toPass?: { timeout?: number; intervals?: number[] };
  use: Record<string, unknown>;
  dependencies?: string[];
  teardown?: string;
  workers: number;
  selection: Selection;
  /** The config's own `testDir` and `tag`, which are part of the text that `grep` searches. */
  rootTestDir: string;
  tags: string[];
}

export interface RunningApp {
  /** Where Vite serves the app's files, on loopback. Empty for an app that has a server of its own. */
  server: string;
  /** The origin that the tests believe the app to have. */
  origin: string;
  /** The origins of the app's own servers. */
  origins?: string[];
  viteRoot?: string;
  /** The project whose options the tests get, and all of them. */
  playwright: PlaywrightProject;
  projects: PlaywrightProject[];
  /** Why the tests of `playwright` cannot run. */
  failedSetUp?: string;
}

/** Makes a vitest process run a set-up project's specs against an app that is running already. */
export const SET_UP_VARIABLE = "MIGRATE_SET_UP";

export interface SetUpRun {
  files: string[];
  app: RunningApp;
}

export const BUNDLE_PATH = "/@migrate/bundle.js";
/** Answers once the front page is built. */
export const BUILT_PATH = "/@migrate/built";
/** Marks the answer to a request that Vite would have proxied to a host that is not a backend. */
export const REFUSED_HEADER = "x-migrate-refused";
/** Marks the answer to one that it did proxy. */
export const PROXIED_HEADER = "x-migrate-proxied";

export function bundlePath(entries: string[]): string {
  return `${BUNDLE_PATH}?${new URLSearchParams(entries.map((entry) => ["entry", entry]))}`;
}

/** Whether a module script is the app's own. Vite's client and its plugins' overlays live under /@. */
export function isAppScript(src: string): boolean {
  return !/\/@(?!fs\/)/.test(src) || src.includes("html-proxy");
}

/** An origin in which every name of this machine is the same. */
export function canonicalOrigin(url: string): string {
  if (!URL.canParse(url)) return "";
  return new URL(url).origin.replace(/\/\/(127\.0\.0\.1|\[::1\]|0\.0\.0\.0)(?=:|$)/, "//localhost");
}

declare module "vitest" {
  interface ProvidedContext {
    migrateSettings: Settings & { root: string };
    migrateApp: RunningApp;
  }
}
