/** Stubs for what the main process lacks. Each reports when a test depends on it. */

import { AsyncLocalStorage } from "node:async_hooks";
import fs from "node:fs";
import path from "node:path";
import threads from "node:worker_threads";
import { vi } from "vitest";
import type { StandIn } from "./bundle";
import { reportStub, type Stub } from "./stubs";

/** The channel of the window's call that the main process is working on. */
export const servedChannel = new AsyncLocalStorage<string>();

/** The window sends this call unprompted. Only the Problems pane shows the result, and no test may read that. */
const BACKGROUND_CHECK = "check-problems";
const INSTALL =
  /(?:^|[\s/\\"'])(?:p?npm|yarn|bun)(?:\.\w+)?["']?\s(?:.*\s)?(?:install|i|ci|add)(?:\s|$)/;
/** Properties that `await`, printers and the bundle's module interop read. */
const PROBE = /^(?:then|toJSON|default|__esModule)$/;

/** The real module, with one function that reports each call. */
function reporting(module: string, from: string, name: string, stub: Stub, use: string): StandIn {
  const source = `import { ${name} as real } from "${module}";
    export * from "${module}";
    export const ${name} = (...args) => (require("migrated:stubs")("${stub}", "${use}"), real(...args));`;
  return { module: `.*/${path.posix.basename(module)}`, from, source };
}

/** Real modules that would silently continue with a stub's result. */
export const FALLBACKS = [
  reporting(
    "@/lib/log_store",
    "/local_agent/tools/",
    "getLogs",
    "app-preview",
    "the agent reads the app's logs",
  ),
  reporting(
    "@/ipc/utils/sandbox/execution",
    "/sandbox/runner\\.ts$",
    "executeSandboxScriptInProcess",
    "build-worker",
    "a script that is meant for a worker runs in the main process",
  ),
];

function reportWorker(file: string): Error | undefined {
  if (servedChannel.getStore() === BACKGROUND_CHECK) return undefined;
  return reportStub("build-worker", `the app starts ${path.basename(file)}, which is not built`);
}

class Worker extends threads.Worker {
  constructor(file: string | URL, options?: threads.WorkerOptions) {
    if (typeof file === "string" && !options?.eval && !fs.existsSync(file)) reportWorker(file);
    super(file, options);
  }
}

export const workerThreads = { ...threads, Worker };

/** An install would reach a registry, and without one the app goes on as if there were no package. */
export function refuseInstall(command: string, args: unknown): void {
  const line = [command, ...(Array.isArray(args) ? args : [])].join(" ");
  if (INSTALL.test(line)) throw reportStub("package-install", `the app runs \`${line}\``);
}

/** Reports the members that `object` lacks, which stay undefined. */
function whole<T extends object>(object: T, who: string, name: string): T {
  return new Proxy(object, {
    get(target, key) {
      if (typeof key === "string" && !(key in target) && !PROBE.test(key))
        reportStub("electron-api", `${who} uses ${name}.${key}, which the mock lacks`);
      return Reflect.get(target, key);
    },
  });
}

/** Electron as the app gets it. */
export function electronForApp(electron: object): object {
  const cipher = () => {
    throw reportStub("os-keyring", "the app encrypts or decrypts a secret");
  };
  const fork = (file: string) => {
    throw reportWorker(file) ?? new Error(`${file} is not built`);
  };
  Object.assign(electron, {
    safeStorage: {
      isEncryptionAvailable: () => false,
      encryptString: cipher,
      decryptString: cipher,
    },
    utilityProcess: { fork },
    net: whole({}, "the app", "net"),
  });
  return whole(electron, "the app", "electron");
}

/** Electron as `electronApp.evaluate` gets it. A test may replace a mock's function, but not call it. */
export function electronForTest(electron: object): object {
  const watched = (module: object, name: string) =>
    new Proxy(whole(module, "it", name), {
      get(target, key) {
        const member: unknown = Reflect.get(target, key);
        if (!vi.isMockFunction(member)) return member;
        const apply = () => {
          throw reportStub("electron-api", `it calls ${name}.${String(key)}, which does nothing`);
        };
        return new Proxy(member, { apply });
      },
    });
  return new Proxy(whole(electron, "it", "electron"), {
    get(target, key) {
      if (key === "safeStorage") throw reportStub("os-keyring", "it uses safeStorage");
      const module: unknown = Reflect.get(target, key);
      return module ? watched(module, String(key)) : module;
    },
  });
}
