/** Passes a script on to the next page that loads it: decoding and compiling a large one takes longer than running it. */

import vm from "node:vm";

import { LRUCache } from "lru-cache";

/** Where an inline script starts in its page. */
export type Position = Pick<vm.ScriptOptions, "lineOffset" | "columnOffset">;

export interface Source extends Position {
  /** Its address, after redirects. Stack traces show it. */
  url: string;
  text: string;
}

/** The page or worker that runs a script. */
export interface Runner {
  readonly isClosed: boolean;
  /** Answers the script's `import()`. */
  importFrom(specifier: string, attributes: object, url?: string): Promise<vm.Module>;
}

interface Compiled extends Partial<Source> {
  script: vm.Script;
  user: WeakRef<Runner>;
}

const decoded = new Map<string, { bytes: Buffer; encoding: string; text: string }>();
const compiled = new Map<string, Compiled>();
const modules = new LRUCache<string, { text: string; code: Buffer }>({
  maxSize: 64e6,
  sizeCalculation: ({ text }) => text.length + 1000,
});

/** Node 20 cannot answer an `import()` in cached code, nor in what that evaluates. */
const HAS_OLD_V8 = Number.parseInt(process.versions.v8) < 12;
const MAY_IMPORT = /\b(import|eval|Function)\s*(\(|\/[/*])/;

/** A development server may put the time into the query. Kept under each address, scripts would fill the memory. */
function keyOf(url: string): string {
  return url.replace(/^(http[^?]*)\?.*|^(blob:|data:).*/s, "$1$2");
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
  runner: Runner,
): vm.Script {
  const known = url === undefined ? undefined : compiled.get(keyOf(url));
  // `import()` is answered by the script's latest user, so two open pages cannot share one.
  if (known?.text === text && known.url === url && known.user.deref()?.isClosed !== false) {
    known.user = new WeakRef(runner);
    return known.script;
  }
  // V8 heeds this comment, but Playwright rewrites stacks from the file names.
  const named = url ? undefined : /^\s*\/\/[#@] sourceURL=(\S+)\s*$/m.exec(text)?.[1];
  const entry: Compiled = {
    url,
    text,
    user: new WeakRef(runner),
    script: new vm.Script(text, {
      ...(named ? { filename: named } : { filename: url ?? pageURL, lineOffset, columnOffset }),
      cachedData: known?.text === text && !HAS_OLD_V8 ? known.script.createCachedData() : undefined,
      importModuleDynamically: (specifier, _, attributes) =>
        entry.user.deref()?.importFrom(specifier, attributes, url) ?? new Promise(() => {}),
    }),
  };
  if (url !== undefined) compiled.set(keyOf(url), entry);
  return entry.script;
}

/** A module belongs to one page, so what passes on is its bytecode. */
export function sourceTextModule(
  { url, text, ...position }: Source,
  options: vm.SourceTextModuleOptions,
): vm.SourceTextModule {
  const create = (cachedData?: Buffer): vm.SourceTextModule =>
    new vm.SourceTextModule(text, { ...options, ...position, identifier: url, cachedData });
  const known = modules.get(url);
  try {
    if (known?.text === text) return create(known.code);
  } catch (error) {
    // Someone has changed a flag of V8's since.
    if ((error as NodeJS.ErrnoException).code !== "ERR_VM_MODULE_CACHED_DATA_REJECTED") throw error;
  }
  const module = create() as vm.SourceTextModule & { createCachedData(): Buffer };
  // An inline one has a place in its page, which may move.
  if (!("lineOffset" in position) && !(HAS_OLD_V8 && MAY_IMPORT.test(text)))
    modules.set(url, { text, code: module.createCachedData() });
  return module;
}
