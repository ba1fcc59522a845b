/** Passes a script on to the next page that loads it: decoding and compiling a large one takes longer than running it. */

import vm from "node:vm";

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
      importModuleDynamically: (specifier, _, attributes) =>
        entry.user.deref()?.importFrom(specifier, attributes, url) ?? new Promise(() => {}),
    }),
  };
  if (url !== undefined) compiled.set(keyOf(url), entry);
  return entry.script;
}
