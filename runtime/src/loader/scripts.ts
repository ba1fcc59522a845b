/** A document's script elements, run in the order and at the moments that the HTML standard gives. */

import { defineAll, newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { inNextTask } from "../base/timing";
import { defineAccessor } from "../dom/define-members";
import { NetworkFailure } from "../network/messages";
import { fetchResource, type Terms, termsOf } from "../network/subresources";
import { watchElements } from "./element-hooks";
import type { PlainNode } from "./jsdom";
import { implOf, loadLibrary } from "./jsdom-window";
import { Code, JAVASCRIPT } from "./module-loader";
import type { Policies } from "./csp-enforcement";
import type { Scope } from "./scope";
import type { Position, Source } from "./script-cache";

/** Runs a fetched script, or fires `error` if its fetch failed. `isTask`: no other script is running. */
export type Task = (isTask: boolean) => void;

interface Surroundings {
  policies: Policies;
  /** Resolves when the style sheets have loaded. Undefined if none is pending. */
  styleSheets(): Promise<unknown> | undefined;
  /** Called when a script in the page's HTML has thrown. */
  entryFailed(error: unknown, isModule: boolean): void;
}

type Attributes = Pick<Element, "getAttribute" | "localName">;

/** Scripts whose `async` was set to false, which is how a script loader makes them run in order. */
const ordered = new WeakSet<Element>();

function kindOf(script: Attributes): string | undefined {
  const type = (script.getAttribute("type") ?? "").trim().toLowerCase();
  if (type === "module" || type === "importmap") return type;
  const isClassic = (!type || JAVASCRIPT.test(type)) && script.getAttribute("nomodule") === null;
  return isClassic ? "classic" : undefined;
}

function scriptsIn({ nodeName, attrs, childNodes = [] }: PlainNode): Attributes[] {
  if (nodeName !== "script") return childNodes.flatMap(scriptsIn);
  const getAttribute = (name: string): string | null =>
    attrs?.find((each) => each.name === name)?.value ?? null;
  return [{ localName: nodeName, getAttribute }];
}

/** Node has no public API that runs microtasks without returning to the event loop. */
export function runMicrotasks(): void {
  Reflect.get(process, "_tickCallback")();
}

export class Scripts {
  readonly code: Code;
  /** Whether a script from a file is running, whose `document.write` may not replace the page. */
  isExternalRunning = false;
  private readonly scope: Scope;
  private readonly around: Surroundings;
  private readonly deferred: Promise<Task>[] = [];
  private readonly unfinished = new Set<Promise<void>>();
  private queue: Promise<void> = Promise.resolve();
  private current: Element | null = null;

  constructor(scope: Scope, around: Surroundings) {
    this.scope = scope;
    this.around = around;
    this.code = new Code(scope);
    const { document, HTMLScriptElement } = scope.window;
    const { prototype } = HTMLScriptElement;
    Object.defineProperty(document, "currentScript", {
      configurable: true,
      get: () => this.current,
    });
    defineAll(HTMLScriptElement, {
      supports: (type: string) => ["classic", "module", "importmap"].includes(type),
    });
    for (const name of ["async", "noModule"])
      defineAccessor(
        prototype,
        name,
        (self) => self.hasAttribute(name),
        (self, isSet) => {
          if (name === "async") ordered.add(self);
          self.toggleAttribute(name, !!isSet);
        },
      );
    watchElements(document, "script", {
      connected: (script) => this.added(script),
      changed: (script, name) => (name === "src" || name === "#text") && this.added(script),
    });
  }

  /** Called at a script's end tag. Returns what the parser must run, or wait for, before it continues. */
  parsed(script: Element, position: Position, isTask: boolean): Task | Promise<Task> | undefined {
    // Mutation observers may still change the script.
    if (isTask) runMicrotasks();
    const kind = this.start(script);
    if (!kind) return void (implOf(script)._parserInserted = false);
    const task = this.prepare(script, kind, position);
    if (typeof task !== "function") {
      if (script.hasAttribute("async")) return void this.runWhen(task);
      if (kind === "module" || script.hasAttribute("defer")) return void this.deferred.push(task);
    }
    const sheets = this.around.styleSheets();
    return sheets ? sheets.then(() => task) : task;
  }

  /** The preload scanner: while the parser waits for one script, a browser requests the later scripts. */
  lookAhead(html: string): void {
    if (!this.around.policies.isEmpty || /<base\s|content-security-policy/i.test(html)) return;
    const last = Array.from(html.matchAll(/<script\s[^>]*src[^>]*>/gi)).at(-1);
    if (!last) return;
    const tree = loadLibrary().html.parse5.parseFragment(
      html.slice(0, last.index + last[0].length),
    );
    for (const script of scriptsIn(tree).filter((each) => kindOf(each) === "classic")) {
      const terms = { ...termsOf(script), integrity: undefined, isPreload: true };
      fetchResource(this.scope, script.getAttribute("src") ?? "", "script", terms).catch(() => {});
    }
  }

  async runDeferred(stop: AbortSignal): Promise<void> {
    for (const ready of this.deferred.splice(0)) {
      const [task] = await Promise.all([ready, this.around.styleSheets()]);
      await inNextTask(() => stop.aborted || task(true));
    }
  }

  /** The scripts that delay the `load` event. */
  get pending(): Promise<void>[] {
    return [...this.unfinished];
  }

  /** Runs an init script. */
  runOwn(text: string): void {
    this.attempt(() => this.code.run({ text }));
  }

  /** Runs the code of a `javascript:` address. */
  runAddress(text: string): unknown {
    const isAllowed = this.around.policies.allowsInline("script-src-elem", text);
    return isAllowed ? this.attempt(() => this.code.run({ text, lineOffset: 0 })) : undefined;
  }

  /** Called when the page inserts a script element, or gives it content. */
  private added(script: Element): void {
    const kind = !implOf(script)._parserInserted && this.start(script);
    if (!kind) return;
    const task = this.prepare(script, kind);
    if (typeof task === "function") task(false);
    else if (!ordered.has(script) || script.hasAttribute("async")) void this.runWhen(task);
    else this.queue = this.runWhen(this.queue.then(() => task));
  }

  /** Marks a script as started and returns its kind, or undefined if it must not run. */
  private start(script: Element): string | undefined {
    const impl = implOf(script);
    if (impl._alreadyStarted || !script.isConnected) return undefined;
    const kind = script.hasAttribute("src") || script.textContent ? kindOf(script) : undefined;
    impl._alreadyStarted = !!kind;
    return kind;
  }

  private runWhen(ready: Promise<Task>): Promise<void> {
    const done: Promise<void> = this.scope
      .track(ready.then((task) => inNextTask(() => task(true))))
      .catch(recordFailure)
      .finally(() => this.unfinished.delete(done));
    this.unfinished.add(done);
    return done;
  }

  private attempt(run: () => unknown, failed?: (error: unknown) => void): unknown {
    try {
      return this.scope.closed.aborted ? undefined : run();
    } catch (error) {
      this.scope.report(error);
      return void failed?.(error);
    }
  }

  /** Only the parser's scripts have a `position`. */
  private prepare(script: Element, kind: string, position?: Position): Task | Promise<Task> {
    const terms = { ...termsOf(script), isParserInserted: !!position };
    const text = script.textContent ?? "";
    this.code.noteNonce(terms.nonce);
    if (script.hasAttribute("src")) return this.fetch(script, kind, terms);
    if (!this.around.policies.allowsInline("script-src-elem", text, script, terms)) return () => {};
    if (kind === "importmap") return () => this.attempt(() => this.code.addImportMap(text));
    if (kind === "classic") return this.classic(script, { text, lineOffset: 0, ...position });
    return this.fetch(script, kind, terms, { url: this.scope.baseURL, text, ...position });
  }

  private classic(
    script: Element,
    source: Partial<Source> & { text: string },
    failed?: (error: unknown) => void,
  ): Task {
    return (isTask) => {
      const { current, isExternalRunning } = this;
      this.current =
        script.getRootNode().nodeType === script.DOCUMENT_FRAGMENT_NODE ? null : script;
      this.isExternalRunning ||= !!source.url;
      this.attempt(() => this.code.run(source), failed);
      // A script's microtasks still see it as `document.currentScript`.
      if (isTask) runMicrotasks();
      Object.assign(this, { current, isExternalRunning });
    };
  }

  private async fetch(script: Element, kind: string, terms: Terms, inline?: Source): Promise<Task> {
    const { code, scope } = this;
    const src = script.getAttribute("src") ?? "";
    const tell = (type: string): void =>
      void (scope.closed.aborted || script.dispatchEvent(newEvent(scope.window, type)));
    const failed = (error: unknown): void =>
      void (terms.isParserInserted && this.around.entryFailed(error, kind === "module"));
    const threw = (error: unknown): void => {
      scope.report(error);
      failed(error);
    };
    try {
      let run: Task;
      if (kind === "classic") {
        const charset = script.getAttribute("charset") ?? "";
        run = this.classic(script, await code.fetch(src, terms, charset), failed);
      } else {
        const url = (src && URL.parse(src, scope.baseURL)?.href) || "";
        const evaluate = await code.load(inline ?? url, terms);
        run = () => {
          if (!scope.closed.aborted) evaluate().catch(threw);
          runMicrotasks();
        };
      }
      return (isTask) => {
        run(isTask);
        if (!inline) tell("load");
      };
    } catch (error) {
      if (error instanceof NetworkFailure) return () => tell("error");
      return () => {
        threw(error);
        if (!inline) tell("load");
      };
    }
  }
}
