/** From a module specifier to an address. */

type Specifiers = Record<string, string>;

function asUrl(specifier: string, base: string): string | undefined {
  return URL.parse(specifier, /^\.{0,2}\//.test(specifier) ? base : undefined)?.href;
}

/** The entries whose key is the name or a folder that contains it, longest first. */
function matching<T>(entries: Map<string, T>, name: string): [string, T][] {
  return [...entries]
    .filter(([key]) => key === name || (/^$|\/$/.test(key) && name.startsWith(key)))
    .sort(([a], [b]) => b.length - a.length);
}

export class ImportMap {
  readonly integrity = new Map<string | undefined, string>();
  /** The top-level `imports` are stored under the empty scope. */
  private readonly scopes = new Map<string, Map<string, string>>();

  add(json: string, baseURL: string): void {
    const {
      imports = {},
      scopes = {},
      integrity = {},
    } = JSON.parse(json) as {
      imports?: Specifiers;
      integrity?: Specifiers;
      scopes?: Record<string, Specifiers>;
    };
    for (const [name, hashes] of Object.entries(integrity))
      this.integrity.set(asUrl(name, baseURL), hashes);
    for (const [prefix, specifiers] of Object.entries({ ...scopes, "": imports })) {
      const key = prefix && new URL(prefix, baseURL).href;
      const added = Object.entries(specifiers).map(
        ([name, target]) => [asUrl(name, baseURL) ?? name, new URL(target, baseURL).href] as const,
      );
      // An earlier map's entries take precedence.
      this.scopes.set(key, new Map([...added, ...(this.scopes.get(key) ?? [])]));
    }
  }

  resolve(specifier: string, base: string): string | undefined {
    const url = asUrl(specifier, base);
    const name = url ?? specifier;
    const [[key, target] = []] = matching(this.scopes, base).flatMap(([, map]) =>
      matching(map, name),
    );
    return key === undefined ? url : target + name.slice(key.length);
  }
}
