/** Fetches and runs JavaScript for a page or a worker: classic scripts, modules, import maps and `import()`. */

import vm from "node:vm";

import { encodingOf, mediaType, NetworkFailure } from "../network/messages";
import type { Scope } from "./scope";
import { classicScript, type Runner, scriptText, type Source } from "./script-cache";
import { rememberSource } from "./source-maps";

type Specifiers = Record<string, string>;
type Module = vm.SourceTextModule;

export const JAVASCRIPT = /^(text|application)\/(x-)?(java|ecma)script$/;

function asUrl(specifier: string, base: string): string | undefined {
  const isUrl = /^\.{0,2}\//.test(specifier)
    ? URL.canParse(specifier, base)
    : URL.canParse(specifier);
  return isUrl ? new URL(specifier, base).href : undefined;
}

/** The entries whose key is the name, or a folder of it; the closest first. */
function matching<T>(entries: Map<string, T>, name: string): [string, T][] {
  return [...entries]
    .filter(([key]) => key === name || (/^$|\/$/.test(key) && name.startsWith(key)))
    .sort(([a], [b]) => b.length - a.length);
}

export class Code implements Runner {
  isClosed = false;
  /** Whether any code has been given the global scope. */
  isUsed = false;
  private readonly scope: Scope;
  private readonly modules = new Map<string, Promise<Module>>();
  /** The import map by scope. The empty scope holds its `imports`. */
  private readonly importMap = new Map<string, Map<string, string>>();
  private linking: Promise<unknown> = Promise.resolve();

  constructor(scope: Scope) {
    this.scope = scope;
    // The listener also keeps this object for as long as its page: scripts hold it weakly.
    scope.closed.addEventListener("abort", () => (this.isClosed = true));
  }

  /** Rejects with a NetworkFailure where a browser would not run the file. */
  async fetch(
    url: string,
    crossOrigin: string | null,
    { isModule = false, charset = "" } = {},
  ): Promise<Source & { type: string }> {
    const { network, url: from, window, closed } = this.scope;
    const mode = isModule || crossOrigin !== null ? "cors" : "no-cors";
    const credentials =
      mode === "no-cors" || crossOrigin === "use-credentials" ? "include" : "same-origin";
    const outgoing = { url, method: "GET", headers: {}, body: null, resourceType: "script" };
    const {
      status,
      headers,
      body,
      url: final,
    } = await network.send(outgoing, { from, mode, credentials });
    const type = mediaType(headers);
    const isStrict = isModule || headers["x-content-type-options"] === "nosniff";
    const isScript = JAVASCRIPT.test(type) || (isModule && type === "application/json");
    if (status >= 300 || (isStrict && !isScript))
      throw new NetworkFailure(`${url} answered with status ${status} and type "${type}"`);
    const bytes = await body.bytes.catch(() =>
      Promise.reject(new NetworkFailure(`${url} was cut short`)),
    );
    // A worker has no document, and so reads UTF-8.
    const fallbacks = isModule ? [] : [charset, window.document?.characterSet];
    const text = scriptText(final, bytes, encodingOf(bytes, headers, ...fallbacks));
    const map = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(
      text.slice(text.lastIndexOf("//# sourceMappingURL=")),
    )?.[1];
    if (map) rememberSource(final, () => network.read(new URL(map, final).href), closed);
    return { url: final, text, type };
  }

  /** Runs a classic script and returns its value. Without an address it is the page's own. */
  run(source: Partial<Source> & { text: string }): unknown {
    const { url, vm: context } = this.scope;
    this.isUsed = true;
    return classicScript(source, url, this).runInContext(context, { displayErrors: false });
  }

  importFrom(specifier: string, url?: string): Promise<Module> {
    return this.import(specifier, url?.startsWith("http") ? url : this.scope.baseURL);
  }

  addImportMap(json: string): void {
    const { baseURL } = this.scope;
    const { imports = {}, scopes = {} } = JSON.parse(json) as {
      imports?: Specifiers;
      scopes?: Record<string, Specifiers>;
    };
    for (const [prefix, specifiers] of Object.entries({ ...scopes, "": imports })) {
      const key = prefix && new URL(prefix, baseURL).href;
      const added = Object.entries(specifiers).map(
        ([name, target]) => [asUrl(name, baseURL) ?? name, new URL(target, baseURL).href] as const,
      );
      // An earlier map's entries stand.
      this.importMap.set(key, new Map([...added, ...(this.importMap.get(key) ?? [])]));
    }
  }

  /** A module and all that it imports, fetched. Resolves to a function that evaluates it. */
  async load(root: string | Source): Promise<() => Promise<Module>> {
    this.isUsed = true;
    const module = typeof root === "string" ? await this.module(root) : this.compile(root);
    const seen = new Set<Module>();
    const found = (specifier: string, { identifier }: vm.Module): Promise<Module> =>
      this.module(this.resolve(specifier, identifier));
    const visit = async (each: Module): Promise<void> => {
      if (seen.has(each) || each.status !== "unlinked") return;
      seen.add(each);
      await Promise.all(
        each.dependencySpecifiers.map(async (name) => visit(await found(name, each))),
      );
    };
    await visit(module);
    // Node cannot link two graphs that share a module at the same time.
    const linked = this.linking.then(() =>
      module.status === "unlinked" ? module.link(found) : undefined,
    );
    this.linking = linked.catch(() => {});
    await linked;
    return () => module.evaluate().then(() => module);
  }

  private async import(specifier: string, base: string): Promise<Module> {
    const { scope } = this;
    const url = this.resolve(specifier, base);
    const evaluate = await scope.track(this.load(url)).catch((error: unknown) => {
      if (scope.closed.aborted) return undefined;
      if (!(error instanceof NetworkFailure)) throw error;
      throw new scope.window.TypeError(`Failed to fetch dynamically imported module: ${url}`);
    });
    return evaluate && !scope.closed.aborted ? evaluate() : new Promise(() => {});
  }

  private resolve(specifier: string, base: string): string {
    const url = asUrl(specifier, base);
    const name = url ?? specifier;
    const [[key, target] = []] = matching(this.importMap, base).flatMap(([, map]) =>
      matching(map, name),
    );
    if (key !== undefined) return target + name.slice(key.length);
    if (url) return url;
    throw new this.scope.window.TypeError(`Failed to resolve module specifier "${specifier}".`);
  }

  private module(url: string): Promise<Module> {
    const fetched = async (): Promise<Module> => {
      const { type, ...source } = await this.fetch(url, null, { isModule: true });
      if (type === "application/json")
        source.text = `export default JSON.parse(${JSON.stringify(source.text)})`;
      return this.compile(source);
    };
    if (!this.modules.has(url)) this.modules.set(url, fetched());
    return this.modules.get(url) as Promise<Module>;
  }

  /** Not from cached code, in which `import()` fails on Node 20. */
  private compile({ url, text }: Source): Module {
    return new vm.SourceTextModule(text, {
      identifier: url,
      context: this.scope.vm,
      initializeImportMeta: (meta) =>
        Object.assign(meta, { url, resolve: (name: string) => this.resolve(name, url) }),
      importModuleDynamically: (specifier) => this.import(specifier, url),
    });
  }
}
