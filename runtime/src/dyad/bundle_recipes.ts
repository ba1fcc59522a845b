/** What goes into the two bundles, and what stands in for their imports. */

import fs from "node:fs";
import { pathToFileURL } from "node:url";
import type { Recipe, StandIn } from "./bundle";
import { inCheckout } from "./checkout";
import { FALLBACKS } from "./main_stubs";
import { REACT_COMPILER } from "./react_compiler";
import { RENDERER_STUBS } from "./renderer_stubs";

/** A module whose every export is a function that does nothing and renders nothing. */
const INERT = `module.exports = Object.create(new Proxy({}, {
  get: (_, name) => (name === "__esModule" || name === "then" ? undefined : () => null),
}));`;

/** The real package, evaluated when one of its exports is first used rather than at each launch. */
export function deferred(module: string): StandIn {
  const source = `module.exports = Object.create(new Proxy({}, {
    get: (_, name) => name === "__esModule" || require("${module}")[name],
  }));`;
  return { module, source };
}

/** The packaged app's `__dirname`, from which it finds its migrations and the scaffold. */
export const BUILD_DIRECTORY = inCheckout(".vite/build");

const PRODUCTION = {
  "process.env.NODE_ENV": '"production"',
  "import.meta.env": '{"MODE":"production","DEV":false,"PROD":true}',
};

/** Names that each launch of the main process gets its own value for. */
export const MAIN_SCOPE = [
  "module",
  "require",
  "__dirname",
  "process",
  "console",
  "fetch",
  "setTimeout",
  "setInterval",
  "window",
  "document",
] as const;

/** `main.ts` starts the indexer, in the checkouts that have one. Without the indexer a search finds no chat. */
const SEARCH_INDEXER = inCheckout("src/pro/main/ipc/handlers/local_agent/chat_search_indexer.ts");
const INDEXER_EXPORT = fs.existsSync(SEARCH_INDEXER)
  ? `export { startChatSearchIndexer } from ${JSON.stringify(SEARCH_INDEXER)};`
  : "";

export const MAIN: Recipe = {
  name: "main",
  entry: `
    export { setupHybridChatHarness } from "@/testing/hybrid_chat_harness";
    export * as settings from "@/main/settings";
    export const loadMain = () => require("./src/main.ts");
    ${INDEXER_EXPORT}
  `,
  standIns: [
    // The harness's own partial mounts are never used: the window runs the whole renderer.
    {
      module:
        "@testing-library/.*|@tanstack/.*|sonner|@/(components|pages|hooks|contexts|app)/.*|.*Provider",
      from: "/hybrid_chat_harness\\.tsx$",
      source: INERT,
    },
    // Only the app runner gets the idle dev server; git, ripgrep and the rest are real.
    {
      module: "(node:)?child_process",
      from: "/app_runtime_service\\.ts$",
      source: 'module.exports = require("migrated:dev-server");',
    },
    {
      module: ".*/start_proxy_server",
      source: `export async function startProxy(url, { onStarted }) {
        setTimeout(() => onStarted(url));
        return { terminate: async () => {} };
      }`,
    },
    ...FALLBACKS,
    // A test must not kill whatever listens on the app's port, nor start a login shell.
    { module: "kill-port|fix-path", source: "export default async () => {};" },
    { module: "shell-env", source: "export const shellEnvSync = () => ({ ...process.env });" },
    {
      module: "electron-log(/main)?",
      source: `const log = { ...console, verbose: console.debug, silly: console.debug,
        errorHandler: { startCatching() {} }, eventLogger: { startLogging() {} },
        scope: () => log, transports: { console: {}, file: { getFile: () => ({ path: "" }) } } };
        export default log;`,
    },
    {
      module: "update-electron-app",
      source: "export const updateElectronApp = () => {}, UpdateSourceType = {};",
    },
    // The trusted renderer URL is set only once, and here it must be the harness's.
    { module: ".*/renderer_security", from: "/src/main\\.ts$", source: INERT },
    // Few tests use these packages, and loading them took a third of a launch.
    ...["@vercel/sdk", "@babel/traverse"].map(deferred),
    // `require` compiles the fake server's TypeScript fixtures itself, without a type check.
    { module: "ts-node/register", source: "" },
  ],
  options: {
    platform: "node",
    format: "cjs",
    supported: { "dynamic-import": false },
    mainFields: ["module", "main"],
    external: [
      "electron",
      "vitest",
      "migrated:*",
      "better-sqlite3",
      "node-pty",
      "mustardscript",
      "dyad-keychain-reader",
      "pg",
      "typescript",
      "undici",
      "git-http-mock-server",
    ],
    loader: { ".md": "text", ".txt": "text" },
    define: {
      ...PRODUCTION,
      MAIN_WINDOW_VITE_DEV_SERVER_URL: "undefined",
      "import.meta.url": JSON.stringify(pathToFileURL(inCheckout(".vite/build/main.js")).href),
    },
  },
  wrapper: [`(function ({ ${MAIN_SCOPE.join(", ")} }) { (function () {`, "})(); })"],
};

/** Bound once, because a name that is looked up through `with` is slow. */
const BUILT_INS =
  "Object, Array, String, Number, Boolean, Symbol, Math, JSON, Map, Set, WeakMap, WeakSet, Promise, Reflect, RegExp, Error";

export const RENDERER: Recipe = {
  name: "renderer",
  usesReactCompiler: fs
    .readFileSync(inCheckout("vite.renderer.config.mts"), "utf8")
    .includes(REACT_COMPILER),
  entry: `
    import * as lexical from "lexical";
    import { MotionGlobalConfig } from "framer-motion";
    import "@/renderer";
    MotionGlobalConfig.skipAnimations = true;
    window.__lexical = lexical;
  `,
  standIns: [
    ...RENDERER_STUBS,
    // Without layout a virtual list has no height and shows nothing. This is Virtuoso's own workaround.
    {
      module: "react-virtuoso",
      source: `import { createElement } from "react";
        import { Virtuoso as List, VirtuosoMockContext } from "react-virtuoso";
        const value = { viewportHeight: 700, itemHeight: 50 };
        export const Virtuoso = (props) =>
          createElement(VirtuosoMockContext.Provider, { value }, createElement(List, props));`,
    },
  ],
  options: {
    platform: "browser",
    format: "iife",
    outdir: "unused",
    loader: {
      ".css": "empty",
      ".md": "text",
      ".txt": "text",
      ".svg": "dataurl",
      ".png": "dataurl",
      ".jpg": "dataurl",
    },
    define: PRODUCTION,
  },
  wrapper: [
    `(function (window) { with (window) { (function (process, global, Buffer, ${BUILT_INS}) {`,
    `})(undefined, undefined, undefined, ${BUILT_INS}); } })`,
  ],
};
