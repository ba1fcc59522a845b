/** Passes a script on to the next page that loads it: decoding and compiling a large one takes longer than running it. */

import vm from "node:vm";

import { LRUCache } from "lru-cache";

import {
  evalCacheUser,
  type Runner,
  type RunnerRef,
  withCompilationCache,
} from "./compilation-cache";

/** Where an inline script starts in its page. */
export type Position = Pick<vm.ScriptOptions, "lineOffset" | "columnOffset">;

export interface Source extends Position {
  /** Its address, after redirects. Stack traces show it. */
  url: string;
  text: string;
}

interface Lease {
  user: RunnerRef;
}

interface ModuleLease extends Lease {
  id: symbol;
  url: string;
}

interface Compiled extends Lease, Partial<Source> {
  script: vm.Script;
}

const decoded = new Map<string, { bytes: Buffer; encoding: string; text: string }>();
const compiled = new Map<string, Compiled>();
const moduleIds = new LRUCache<string, ModuleLease[]>({ max: 20_000 });
const holdingPages = new Set<ModuleLease>();

const isFree = ({ user }: Lease): boolean => !user.isReachable;

/** Node 20 cannot answer an `import()` in cached code, nor in what that evaluates. */
const HAS_OLD_V8 = Number.parseInt(process.versions.v8) < 12;
/** Next.js adds it to its own scripts in development. Their stack traces keep the first page's. */
const TIMESTAMP = /(?<=\/_next\/static\/[^?]*)\?v=\d{13}$/;

/** A development server may put the time into the query. Kept under each address, scripts would fill the memory. */
function keyOf(url: string): string {
  return url.replace(/^(http[^?]*)\?.*|^(blob:|data:).*/s, "$1$2");
}

/** V8 takes evaluated code from its cache with the script that first evaluated it, whose page may have closed. */
function importFor(
  { current, isReachable }: RunnerRef,
  ...request: Parameters<Runner["importFrom"]>
): Promise<vm.Module> {
  if (isReachable && !current)
    return Promise.reject(new TypeError("Cannot import module from an inactive browsing context."));
  return (current ?? evalCacheUser())?.importFrom(...request) ?? new Promise(() => {});
}

export function scriptText(url: string, bytes: Buffer, encoding: string): string {
  const known = decoded.get(keyOf(url));
  if (known?.encoding === encoding && known.bytes.equals(bytes)) return known.text;
  const text = new TextDecoder(encoding).decode(bytes);
  decoded.set(keyOf(url), { bytes, encoding, text });
  return text;
}

/** A script without an address is not kept. Stack traces show `pageURL` for it. */
export function classicScript(
  { url, text, lineOffset, columnOffset }: Partial<Source> & { text: string },
  pageURL: string,
  runner: RunnerRef,
): vm.Script {
  const known = url === undefined ? undefined : compiled.get(keyOf(url));
  // `import()` is answered by the script's latest user, so two open pages cannot share one.
  const isSame = known?.url?.replace(TIMESTAMP, "") === url?.replace(TIMESTAMP, "");
  if (known?.text === text && isSame && isFree(known)) {
    Object.assign(known, { url, user: runner });
    return known.script;
  }
  // V8 heeds this comment, but Playwright rewrites stacks from the file names.
  const named = url ? undefined : /^\s*\/\/[#@] sourceURL=(\S+)\s*$/m.exec(text)?.[1];
  const entry: Compiled = {
    url,
    text,
    user: runner,
    script: new vm.Script(text, {
      ...(named ? { filename: named } : { filename: url ?? pageURL, lineOffset, columnOffset }),
      cachedData: known?.text === text && !HAS_OLD_V8 ? known.script.createCachedData() : undefined,
      importModuleDynamically: (specifier, _, attributes) =>
        importFor(entry.user, specifier, attributes, entry.url),
    }),
  };
  if (url !== undefined) compiled.set(keyOf(url), entry);
  return entry.script;
}

/** Node gives each module an id of its own, and V8 reuses the code only of one with the same id, address and text. */
let nextModuleId: symbol | undefined;

// Node takes an id in the place of cached data, but its public constructor lets only a buffer through.
Object.setPrototypeOf(
  vm.SourceTextModule ?? {},
  class extends (((vm.Module as unknown) ?? Object) as new (options: object) => object) {
    constructor(options: object) {
      super(nextModuleId ? { ...options, cachedData: nextModuleId } : options);
    }
  },
);

function callbacks({ url, user }: ModuleLease): vm.SourceTextModuleOptions {
  return {
    initializeImportMeta: (meta) =>
      Object.assign(meta, { url, resolve: (name: string) => user.current?.resolve(name, url) }),
    importModuleDynamically: (specifier, _, attributes) =>
      importFor(user, specifier, attributes, url),
  };
}

function moduleWithId(id: symbol, text: string, options: object): vm.SourceTextModule {
  nextModuleId = id;
  try {
    return new vm.SourceTextModule(text, options);
  } finally {
    nextModuleId = undefined;
  }
}

/** Each page has an instance of its own. What passes on is the code, with every function that was compiled later. */
export function sourceTextModule(
  { url, text, ...position }: Source,
  context: vm.Context,
  runner: RunnerRef,
): vm.SourceTextModule {
  const leases = moduleIds.get(url) ?? [];
  // `import()` and `import.meta` are answered by the id's latest user, so two open pages cannot share one.
  const lease = leases.find(isFree) ?? { id: Symbol(url), url, user: runner };
  lease.user = runner;
  if (!leases.includes(lease)) moduleIds.set(url, [...leases, lease]);
  holdingPages.add(lease);
  const options = { context, ...position, identifier: url, ...callbacks(lease) };
  return withCompilationCache(() => moduleWithId(lease.id, text, options));
}

/** Node keeps the latest module of each id, and so its page. An empty one takes its place. */
export function releaseModulesOfClosedPages(): void {
  for (const lease of [...holdingPages].filter(isFree)) {
    moduleWithId(lease.id, "", callbacks(lease));
    holdingPages.delete(lease);
  }
}
