/** Passes a script on to the next page that loads it: decoding and compiling a large one takes longer than running it. */

import vm from "node:vm";

import { decode, type HeaderMap } from "../network/messages";

export interface Source {
  /** Its address, after redirects. Stack traces show it. */
  url: string;
  text: string;
}

/** The page or worker that runs a script. */
export interface Runner {
  readonly isClosed: boolean;
  /** Answers the script's `import()`. */
  importFrom(specifier: string, url?: string): Promise<vm.SourceTextModule>;
}

interface Kept {
  text: string;
  bytes?: Buffer;
  type?: string;
  mapURL?: string;
  classic?: { script: vm.Script; user: WeakRef<Runner> };
}

const kept = new Map<string, Kept>();

/** A development server may put the time into the query. Kept under each such address, scripts would fill the memory. */
export function scriptKey(url: string): string {
  return url.startsWith("http")
    ? url.replace(/\?.*/s, (query) => query.replace(/\d{9,}/g, ""))
    : url;
}

function keep({ url, text }: Source): Kept {
  const known = kept.get(scriptKey(url));
  const entry = known?.text === text ? known : { text };
  if (!/^(blob|data):/.test(url)) kept.set(scriptKey(url), entry);
  return entry;
}

export function decodeScript(
  url: string,
  bytes: Buffer,
  headers: HeaderMap,
): { text: string; mapURL?: string } {
  const [known, type] = [kept.get(scriptKey(url)), headers["content-type"]];
  if (known?.bytes?.equals(bytes) && known.type === type) return known;
  const text = decode(bytes, headers);
  const mapURL = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(
    text.slice(text.lastIndexOf("//# sourceMappingURL=")),
  )?.[1];
  return Object.assign(keep({ url, text }), { bytes, type, mapURL });
}

/** A script without an address is not kept. Stack traces show `pageURL` for it. */
export function classicScript(
  { url, text }: Partial<Source> & { text: string },
  pageURL: string,
  runner: Runner,
): vm.Script {
  const entry: Kept = url === undefined ? { text } : keep({ url, text });
  // `import()` is answered by the script's latest user, so two open pages cannot share one.
  if (entry.classic && entry.classic.user.deref()?.isClosed !== false) {
    entry.classic.user = new WeakRef(runner);
    return entry.classic.script;
  }
  const classic: Required<Kept>["classic"] = {
    user: new WeakRef(runner),
    script: new vm.Script(text, {
      filename: url ?? pageURL,
      importModuleDynamically: (specifier) =>
        classic.user.deref()?.importFrom(specifier, url) ?? new Promise(() => {}),
    }),
  };
  return (entry.classic = classic).script;
}
