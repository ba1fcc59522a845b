/** Fetches and runs JavaScript for a page or a worker: classic scripts, modules, import maps and `import()`. */

import type vm from "node:vm";

import { encodingOf, mediaType, NetworkFailure } from "../network/messages";
import { fetchResource, type Terms } from "../network/subresources";
import { addRunner, type Runner, type RunnerRef } from "./compilation-cache";
import { ImportMap } from "./import-map";
import type { Scope } from "./scope";
import { classicScript, scriptText, type Source, sourceTextModule } from "./script-cache";
import { rememberSource } from "./source-maps";

type Module = vm.SourceTextModule;
type Fetched = Source & { type: string };

export const JAVASCRIPT = /^(text|application)\/(x-)?(java|ecma)script$/;
const NEVER_SCRIPT = /^(image|audio|video)\/|^text\/csv$/;
/** The MIME type of each JSON or CSS module. */
const types = new WeakMap<vm.Module, string>();

function typeOf(media: string): string | undefined {
  return /[/+]json$/.test(media) ? "json" : media === "text/css" ? "css" : undefined;
}

function moduleText(type: string | undefined, text: string): string {
  if (!type) return text;
  return type === "json"
    ? `export default JSON.parse(${JSON.stringify(text)})`
    : `const sheet = new CSSStyleSheet(); sheet.replaceSync(${JSON.stringify(text)}); export default sheet`;
}

export class Code implements Runner {
  /** The scripts of other origins, whose errors the page may not read. */
  readonly muted = new Set<string>();
  private readonly scope: Scope;
  private readonly ref: RunnerRef;
  private readonly modules = new Map<string, Promise<Module>>();
  private readonly importMap = new ImportMap();
  private linking: Promise<unknown> = Promise.resolve();
  /** The nonce of the page's scripts, which their imports inherit. */
  private nonce: string | undefined;

  constructor(scope: Scope) {
    this.scope = scope;
    this.ref = addRunner(this, scope.closed, scope.creatorClosed);
  }

  /** Rejects with a NetworkFailure where a browser would not run the file. A module has no `charset`. */
  async fetch(address: string, terms: Terms | null, charset: string | null = ""): Promise<Fetched> {
    const { scope } = this;
    const { network, window, closed } = scope;
    const destination = address === scope.baseURL && !window.document ? "worker" : undefined;
    const { url, headers, bytes, isOpaque } = await fetchResource(scope, address, "script", {
      ...terms,
      destination,
    });
    if (destination && url.startsWith("http")) scope.guard?.adopt(headers);
    const type = mediaType(headers);
    if (charset === null) {
      if (!JAVASCRIPT.test(type) && !typeOf(type)) this.refuseModule(type);
    } else if (
      NEVER_SCRIPT.test(type) ||
      (headers["x-content-type-options"] === "nosniff" && !JAVASCRIPT.test(type))
    )
      network.refuse(
        `Refused to execute script from '${url}' because its MIME type ('${type}') is not executable.`,
      );
    if (isOpaque) this.muted.add(url);
    // A worker has no document, and so reads UTF-8.
    const fallbacks = charset === null ? [] : [charset, window.document?.characterSet];
    const text = scriptText(url, bytes, encodingOf(bytes, headers, ...fallbacks));
    const map = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(
      text.slice(text.lastIndexOf("//# sourceMappingURL=")),
    )?.[1];
    if (map) rememberSource(url, () => network.read(new URL(map, url).href), closed);
    return { url, text, type };
  }

  /** Runs a classic script and returns its value. A script without a URL gets the page's URL. */
  run(source: Partial<Source> & { text: string }): unknown {
    const { url, vm: context, guard } = this.scope;
    const script = this.compiled(source.url ?? url, () => classicScript(source, url, this.ref));
    const run = (): unknown => script.runInContext(context, { displayErrors: false });
    // Only the test's code has neither a URL nor a line offset. It is exempt from the page's policies.
    return guard && !("url" in source || "lineOffset" in source) ? guard.exempt(run) : run();
  }

  async importFrom(specifier: string, attributes: object, from?: string): Promise<Module> {
    const { scope } = this;
    const url = this.resolve(specifier, from?.startsWith("http") ? from : scope.baseURL);
    const loading = this.load(url, { nonce: this.nonce }, attributes);
    const evaluate = await scope.track(loading).catch((error: unknown) => {
      if (scope.closed.aborted) return undefined;
      if (!(error instanceof NetworkFailure)) throw error;
      throw new scope.window.TypeError(`Failed to fetch dynamically imported module: ${url}`);
    });
    return evaluate && !scope.closed.aborted ? evaluate() : new Promise(() => {});
  }

  addImportMap(json: string): void {
    this.importMap.add(json, this.scope.baseURL);
  }

  /** Called for each script element that may run. */
  noteNonce(nonce: string | undefined): void {
    this.nonce ??= nonce;
  }

  /** Fetches a module and all its imports. Resolves to a function that evaluates the module. */
  async load(
    root: string | Source,
    terms: Terms = {},
    attributes: object = {},
  ): Promise<() => Promise<Module>> {
    const module = typeof root === "string" ? await this.module(root, terms) : this.compile(root);
    const seen = new Set<Module>();
    const found = (specifier: string, { identifier }: vm.Module): Promise<Module> =>
      this.module(this.resolve(specifier, identifier), { ...terms, integrity: undefined });
    const visit = async (each: Module): Promise<void> => {
      if (seen.has(each) || each.status !== "unlinked") return;
      seen.add(each);
      await Promise.all(
        each.dependencySpecifiers.map(async (name) => visit(await found(name, each))),
      );
    };
    await visit(this.ofType(module, attributes));
    const link = async (): Promise<void> => {
      if (module.status !== "unlinked") return;
      await module.link(async (specifier, importer, extra) =>
        this.ofType(await found(specifier, importer), extra.attributes),
      );
    };
    // Node cannot link two graphs that share a module at the same time.
    const linked = this.linking.then(link);
    this.linking = linked.catch(() => {});
    await linked.catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ERR_VM_MODULE_LINK_FAILURE" ? error.cause : error;
    });
    return () => module.evaluate().then(() => module);
  }

  /** Fetches one module, once for the page. */
  module(url: string, terms: Terms): Promise<Module> {
    const fetched = async (): Promise<Module> => {
      const crossOrigin = terms.crossOrigin ?? "";
      const integrity = terms.integrity ?? this.importMap.integrity.get(url);
      const source = await this.fetch(url, { ...terms, crossOrigin, integrity }, null);
      const type = typeOf(source.type);
      const module = this.compile({ url: source.url, text: moduleText(type, source.text) });
      if (type) types.set(module, source.type);
      return module;
    };
    if (!this.modules.has(url)) this.modules.set(url, fetched());
    return this.modules.get(url) as Promise<Module>;
  }

  private ofType(module: Module, { type }: { type?: string }): Module {
    const media = types.get(module) ?? "text/javascript";
    if (typeOf(media) !== type) this.refuseModule(media, type);
    return module;
  }

  private refuseModule(given: string, wanted = "JavaScript-or-Wasm"): never {
    return this.scope.network.refuse(
      `Failed to load module script: Expected a ${wanted} module script but the server responded with a MIME type of "${given}".`,
    );
  }

  resolve(specifier: string, base: string): string {
    const url = this.importMap.resolve(specifier, base);
    if (url) return url;
    throw new this.scope.window.TypeError(`Failed to resolve module specifier "${specifier}".`);
  }

  /** Converts Node's SyntaxError, which is of another realm and has its location above the message. */
  private compiled<T>(url: string, compile: () => T): T {
    try {
      return compile();
    } catch (thrown) {
      const { name, message, stack = "" } = thrown as Error;
      if (name !== "SyntaxError") throw thrown;
      const [, line = 1, indent = ""] = /^.*:(\d+)\n.*\n(\s*)\^/.exec(stack) ?? [];
      throw Object.assign(new this.scope.window.SyntaxError(message), {
        stack: `${name}: ${message}\n    at ${url}:${line}:${indent.length + 1}`,
      });
    }
  }

  private compile(source: Source): Module {
    return this.compiled(source.url, () => sourceTextModule(source, this.scope.vm, this.ref));
  }
}
