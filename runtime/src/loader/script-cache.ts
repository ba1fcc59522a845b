/** Caches scripts across pages: decoding and compiling a large script takes longer than running it. */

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
  /** The script's URL after redirects, as shown in stack traces. */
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
const retainingPages = new Set<ModuleLease>();

const isFree = ({ user }: Lease): boolean => !user.isReachable;

/** Node 20 cannot handle an `import()` in cached code, nor in text that such code evaluates. */
const HAS_OLD_V8 = Number.parseInt(process.versions.v8) < 12;
/** Next.js adds this timestamp to its scripts in development. Stack traces keep the first page's timestamp. */
const TIMESTAMP = /(?<=\/_next\/static\/[^?]*)\?v=\d{13}$/;

/** Drops the query, where a development server may put a timestamp. One entry per URL would fill the memory. */
function keyOf(url: string): string {
  return url.replace(/^(http[^?]*)\?.*|^(blob:|data:).*/s, "$1$2");
}

/** V8 ties cached `eval` code to the script that first evaluated it, whose page may have closed. */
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

/** A script without a URL is not cached. Stack traces show `pageURL` for it. */
export function classicScript(
  { url, text, lineOffset, columnOffset }: Partial<Source> & { text: string },
  pageURL: string,
  runner: RunnerRef,
): vm.Script {
  const known = url === undefined ? undefined : compiled.get(keyOf(url));
  // `import()` goes to the script's latest user, so two open pages cannot share a script.
  const isSame = known?.url?.replace(TIMESTAMP, "") === url?.replace(TIMESTAMP, "");
  if (known?.text === text && isSame && isFree(known)) {
    Object.assign(known, { url, user: runner });
    return known.script;
  }
  // V8 honours the `sourceURL` comment, but Playwright rewrites stacks from the file names.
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

/** Node gives each module a new id, but V8 reuses compiled code only for the same id, URL and text. */
let nextModuleId: symbol | undefined;

// Node accepts an id in place of cached data, but its public constructor allows only a buffer.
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

/** Each page gets its own module instance. Pages share the compiled code, including lazily compiled functions. */
export function sourceTextModule(
  { url, text, ...position }: Source,
  context: vm.Context,
  runner: RunnerRef,
): vm.SourceTextModule {
  const leases = moduleIds.get(url) ?? [];
  // `import()` and `import.meta` go to the id's latest user, so two open pages cannot share an id.
  const lease = leases.find(isFree) ?? { id: Symbol(url), url, user: runner };
  lease.user = runner;
  if (!leases.includes(lease)) moduleIds.set(url, [...leases, lease]);
  retainingPages.add(lease);
  const options = { context, ...position, identifier: url, ...callbacks(lease) };
  return withCompilationCache(() => moduleWithId(lease.id, text, options));
}

/** Node retains the latest module of each id, and so its page. Replace that module with an empty one. */
export function releaseModulesOfClosedPages(): void {
  for (const lease of [...retainingPages].filter(isFree)) {
    moduleWithId(lease.id, "", callbacks(lease));
    retainingPages.delete(lease);
  }
}
