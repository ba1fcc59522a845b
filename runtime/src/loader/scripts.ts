/** A document's script elements, run in the order and at the moments that the HTML standard gives. */

import { unsupported } from "../base/errors";
import { defineAll } from "../base/patch";
import { recordFailure } from "../base/running";
import { NetworkFailure } from "../network/messages";
import { violatedBy } from "./content-security-policy";
import { Code, JAVASCRIPT } from "./module-loader";
import type { Scope } from "./scope";

/** Runs a script that has arrived, or tells the page that it has not. */
type Ready = Promise<() => void>;

interface Surroundings {
  /** The document's Content-Security-Policy header. */
  policy: string;
  blocked(reason: string): void;
  /** Resolves when the style sheets that are in the document have loaded. */
  styleSheets(): Promise<void>;
  /** Takes the error of a module that the page came with. */
  entryFailed(error: unknown): void;
}

/** Scripts whose `async` was set to false, which is how a loader asks for them in order. */
const ordered = new WeakSet<Element>();

function kindOf(script: Element): string | undefined {
  const type = (script.getAttribute("type") ?? "").trim().toLowerCase();
  if (type === "module" || type === "importmap") return type;
  return (!type || JAVASCRIPT.test(type)) && !script.hasAttribute("nomodule")
    ? "classic"
    : undefined;
}

export class Scripts {
  readonly code: Code;
  private readonly scope: Scope;
  private readonly around: Surroundings;
  /** The scripts that have started, or that the parser will start. */
  private readonly taken = new WeakSet<Element>();
  private readonly late = new WeakSet<Element>();
  private readonly early = new WeakMap<Element, Ready>();
  private readonly deferred: Ready[] = [];
  private readonly unfinished = new Set<Promise<void>>();
  private queue: Promise<void> = Promise.resolve();
  /** What the parser's current script has passed to `document.write`. */
  private written: string[] | undefined;

  constructor(scope: Scope, around: Surroundings) {
    this.scope = scope;
    this.around = around;
    this.code = new Code(scope);
    const { document, HTMLScriptElement } = scope.window;
    const write = (...html: string[]): unknown =>
      this.written?.push(...html) ?? unsupported("document.write after the page has been parsed");
    defineAll(document, {
      write,
      writeln: (...html: string[]) => write(...html, "\n"),
      currentScript: null,
    });
    defineAll(HTMLScriptElement, {
      supports: (type: string) => ["classic", "module", "importmap"].includes(type),
    });
    Object.defineProperty(HTMLScriptElement.prototype, "noModule", {
      configurable: true,
      get(this: Element) {
        return this.hasAttribute("nomodule");
      },
      set(this: Element, isSet: boolean) {
        this.toggleAttribute("nomodule", !!isSet);
      },
    });
    Object.defineProperty(HTMLScriptElement.prototype, "async", {
      configurable: true,
      get(this: Element) {
        return this.hasAttribute("async");
      },
      set(this: Element, isAsync: boolean) {
        ordered.add(this);
        this.toggleAttribute("async", !!isAsync);
      },
    });
  }

  /**
   * The library has parsed the whole document. It is taken apart and put back piece by piece, so that each
   * script sees only what comes before it. `start` is called while the document is empty.
   */
  async parse(start: () => void): Promise<void> {
    const { document } = this.scope.window;
    const scripts = Array.from(document.querySelectorAll("script")).filter(kindOf);
    for (const script of scripts) this.taken.add(script);
    for (const script of scripts) {
      if (kindOf(script) === "classic" && script.hasAttribute("src"))
        this.early.set(script, this.fetch(script));
    }
    if (scripts.some((script) => kindOf(script) === "classic")) {
      const root = document.documentElement;
      const nodes = Array.from(root.childNodes);
      root.replaceChildren();
      start();
      await this.insert(nodes, (node) => root.append(node));
    } else {
      start();
      for (const script of scripts) await this.parsed(script);
    }
  }

  async runDeferred(): Promise<void> {
    await this.around.styleSheets();
    for (const ready of this.deferred.splice(0)) this.execute(await ready);
  }

  /** Resolves when no script holds up the `load` event. */
  async finished(): Promise<void> {
    while (this.unfinished.size) await Promise.all(this.unfinished);
  }

  /** For a script that the page has put into the document. */
  readonly added = (script: Element): void => {
    if (this.taken.has(script) || !script.isConnected || !kindOf(script)) return;
    if (!script.hasAttribute("src") && !script.textContent) {
      const observer = new this.scope.window.MutationObserver(() => this.added(script));
      return observer.observe(script, { childList: true, attributes: true });
    }
    this.taken.add(script);
    this.late.add(script);
    if (this.runInline(script)) return;
    const ready = this.fetch(script);
    if (!ordered.has(script) || script.hasAttribute("async")) this.runWhen(ready);
    else this.queue = this.runWhen(this.queue.then(() => ready));
  };

  private async insert(nodes: Node[], place: (node: Node) => void): Promise<void> {
    for (const node of nodes) {
      if (this.scope.closed.aborted) return;
      const element = node as Element;
      if (element.localName === "script") {
        this.taken.add(element);
        place(node);
        const html = await this.parsed(element);
        if (html) await this.insert(this.fragment(html), place);
      } else if (element.querySelector?.("script") && element.localName !== "template") {
        const children = Array.from(node.childNodes);
        element.replaceChildren();
        place(node);
        await this.insert(children, (child) => element.append(child));
      } else place(node);
    }
  }

  private fragment(html: string): Node[] {
    const holder = this.scope.window.document.createElement("div");
    holder.innerHTML = html;
    return Array.from(holder.childNodes);
  }

  /** The parser has reached a script. Resolves to what that has written. */
  private async parsed(script: Element): Promise<string> {
    const kind = kindOf(script);
    if (!kind) return "";
    const isInline = kind !== "module" && !script.hasAttribute("src");
    const ready = isInline
      ? () => this.runInline(script)
      : (this.early.get(script) ?? this.fetch(script, true));
    if (typeof ready !== "function" && script.hasAttribute("async")) this.runWhen(ready);
    else if (typeof ready !== "function" && (kind === "module" || script.hasAttribute("defer")))
      this.deferred.push(ready);
    else {
      const [run] = await Promise.all([ready, this.around.styleSheets()]);
      const written = (this.written = []);
      this.execute(run);
      this.written = undefined;
      // A script's promise callbacks run before the parser goes on.
      await new Promise(setImmediate);
      return written.join("");
    }
    return "";
  }

  private runWhen(ready: Ready): Promise<void> {
    const done: Promise<void> = this.scope
      .track(ready.then((run) => this.execute(run)))
      .catch(recordFailure)
      .finally(() => this.unfinished.delete(done));
    this.unfinished.add(done);
    return done;
  }

  execute(run: () => unknown): void {
    try {
      if (!this.scope.closed.aborted) run();
    } catch (error) {
      this.scope.report(error);
    }
  }

  /** Returns false for a script that has to be fetched. */
  private runInline(script: Element): boolean {
    const kind = kindOf(script);
    const text = script.textContent ?? "";
    if (kind === "module" || script.hasAttribute("src")) return false;
    if (this.isBlocked(script)) return true;
    if (kind === "importmap") this.execute(() => this.code.addImportMap(text));
    else this.runClassic(script, { text });
    return true;
  }

  private isBlocked(script: Element): boolean {
    const { window, url: page } = this.scope;
    const metas = Array.from(window.document.head?.children ?? []).filter(
      (each) => each.getAttribute("http-equiv")?.toLowerCase() === "content-security-policy",
    );
    const url = this.address(script);
    const nonce = (script as HTMLScriptElement).nonce || (script.getAttribute("nonce") ?? "");
    const candidate = {
      url,
      text: script.textContent ?? "",
      nonce,
      isAdded: this.late.has(script),
    };
    const policies = [
      this.around.policy,
      ...metas.map((meta) => meta.getAttribute("content") ?? ""),
    ];
    const directive = violatedBy(candidate, policies, page);
    if (directive)
      this.around.blocked(
        `${url || "An inline script"} violates the Content Security Policy directive "${directive}".`,
      );
    return !!directive;
  }

  private runClassic(script: Element, source: { url?: string; text: string }): void {
    const { document } = this.scope.window;
    const outer = document.currentScript;
    defineAll(document, { currentScript: script });
    this.execute(() => this.code.run(source));
    defineAll(document, { currentScript: outer });
  }

  private address(script: Element): string {
    const [src, base] = [script.getAttribute("src") ?? "", this.scope.baseURL];
    return src && URL.canParse(src, base) ? new URL(src, base).href : "";
  }

  private async fetch(script: Element, isEntry = false): Ready {
    const { code, scope } = this;
    const isExternal = script.hasAttribute("src");
    const tell = (type: string): void => void script.dispatchEvent(new scope.window.Event(type));
    const failed = isEntry ? this.around.entryFailed : scope.report;
    if (this.isBlocked(script)) return () => tell("error");
    try {
      if (kindOf(script) === "classic") {
        const source = await code.fetch(this.address(script), script.getAttribute("crossorigin"), {
          charset: script.getAttribute("charset") ?? "",
        });
        return () => {
          this.runClassic(script, source);
          tell("load");
        };
      }
      const inline = { url: scope.baseURL, text: script.textContent ?? "" };
      const evaluate = await code.load(isExternal ? this.address(script) : inline);
      return () => {
        evaluate().catch(failed);
        if (isExternal) tell("load");
      };
    } catch (error) {
      return () => (error instanceof NetworkFailure ? tell("error") : failed(error));
    }
  }
}
