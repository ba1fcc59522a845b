/** A document's Content Security Policies: what they forbid, and how violations are reported. */

import { UnsupportedError } from "../base/errors";
import { defineAll, newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { type Credentials, Policy } from "../network/content-security-policy";
import type { Guard, HeaderMap } from "../network/messages";
import { watchElements } from "./element-hooks";
import type { Embedder } from "./embedder";
import { implOf } from "./jsdom-window";
import type { Scope } from "./scope";

/** For each kind of request, its directive and Chromium's words for it. */
const REQUESTS: Record<string, [string, string]> = {
  script: ["script-src-elem", "Loading the script"],
  stylesheet: ["style-src-elem", "Loading the stylesheet"],
  image: ["img-src", "Loading the image"],
  drawing: ["img-src", "Loading the image"],
  font: ["font-src", "Loading the font"],
  media: ["media-src", "Loading media from"],
  texttrack: ["media-src", "Loading media from"],
  object: ["object-src", "Loading plugin data from"],
  worker: ["worker-src", "Creating a worker from"],
  frame: ["frame-src", "Framing"],
  form: ["form-action", "Sending form data to"],
  base: ["base-uri", "Setting the document's base URI to"],
};
const INLINE = {
  "script-src-elem": "Executing inline script",
  "script-src-attr": "Executing inline event handler",
  "style-src-elem": "Applying inline style",
  "style-src-attr": "Applying inline style",
};
const EVAL = "Evaluating a string as JavaScript";
const LACKING = ["sandbox", "require-trusted-types-for", "trusted-types"];
const NOT_IN_META = ["sandbox", "frame-ancestors", "report-uri"];

interface Check {
  directive: string;
  action: string;
  blockedURI: string;
  element?: Element;
}

export class Policies implements Guard {
  readonly embedderPolicy: string;
  private readonly scope: Scope;
  private readonly log: Embedder["log"];
  private readonly isBypassed: boolean;
  private list: Policy[] = [];
  private readonly patched = new Set<string>();
  private isExempt = false;

  constructor(scope: Scope, log: Embedder["log"], headers: HeaderMap, isBypassed: boolean) {
    this.scope = scope;
    this.log = log;
    this.isBypassed = isBypassed;
    this.embedderPolicy = headers["cross-origin-embedder-policy"] ?? "";
    this.adopt(headers);
    if (isBypassed || !scope.window.document) return;
    watchElements<HTMLMetaElement>(scope.window.document, "meta", {
      connected: ({ httpEquiv, content, parentElement }) => {
        if (httpEquiv.toLowerCase() !== "content-security-policy") return;
        if (!parentElement?.closest("head"))
          return scope.network.logError("A Content Security Policy outside <head> is ignored.");
        const policy = new Policy(content, true);
        for (const name of NOT_IN_META.filter((each) => policy.directives.delete(each)))
          scope.network.logError(
            `The Content Security Policy directive '${name}' is ignored when delivered via a <meta> element.`,
          );
        this.add(policy);
      },
    });
    watchElements<HTMLBaseElement>(scope.window.document, "base", {
      connected: (base) => {
        if (base.hasAttribute("href") && !this.allows(base.href, "base"))
          recordFailure(new UnsupportedError("A <base> that the Content Security Policy forbids"));
      },
    });
  }

  /** A worker inherits its page's policies, until its script's response provides others. */
  forWorker(worker: Scope): Policies {
    const headers = { "cross-origin-embedder-policy": this.embedderPolicy };
    const policies = new Policies(worker, this.log, headers, this.isBypassed);
    for (const policy of this.list) policies.add(policy);
    return policies;
  }

  adopt(headers: HeaderMap): void {
    this.list = [];
    for (const suffix of this.isBypassed ? [] : ["", "-report-only"])
      for (const text of headers[`content-security-policy${suffix}`]?.split(/[,\n]/) ?? [])
        this.add(new Policy(text, !suffix));
  }

  get isEmpty(): boolean {
    return !this.list.length;
  }

  get upgradesRequests(): boolean {
    return this.list.some(
      ({ isEnforced, directives }) => isEnforced && directives.has("upgrade-insecure-requests"),
    );
  }

  /** `kind` is a resource type, or "worker", "frame", "form" or "object". Any other counts as a connection. */
  allows(url: string, kind: string, credentials: Credentials = {}, isRedirect = false): boolean {
    // Any directive may allow a prefetch.
    if (this.isEmpty || kind === "prefetch") return true;
    const [directive, words] = REQUESTS[kind] ?? ["connect-src", "Connecting to"];
    const [target, page] = [new URL(url), new URL(this.scope.url)];
    const blockedURI = /^(data|blob)(?=:)/.exec(url)?.[0] ?? url;
    return this.check({ directive, action: `${words} '${url}'`, blockedURI }, (policy) =>
      policy.allowsUrl(directive, target, page, credentials, isRedirect),
    );
  }

  allowsInline(
    directive: keyof typeof INLINE,
    text: string,
    element?: Element,
    credentials: Credentials = {},
  ): boolean {
    return this.check(
      { directive, action: INLINE[directive], blockedURI: "inline", element },
      (policy) => policy.allowsInline(directive, text, credentials),
    );
  }

  exempt<T>(run: () => T): T {
    const before = this.isExempt;
    this.isExempt = true;
    try {
      return run();
    } finally {
      this.isExempt = before;
    }
  }

  private add(policy: Policy): void {
    this.list.push(policy);
    for (const name of LACKING.filter((each) => policy.directives.has(each)))
      recordFailure(new UnsupportedError(`The Content Security Policy directive ${name}`));
    const isNew = (name: string): boolean => !this.patched.has(name) && !!this.patched.add(name);
    const hasStyles = !!this.scope.window.document;
    if (hasStyles && !policy.allowsInline("style-src-attr", "", {}) && isNew("style"))
      this.guardStyles();
    if (policy.allowsKeyword("unsafe-eval")) return;
    if (isNew("Function")) this.guardFunction();
    if (policy.isEnforced && isNew("eval")) this.guard(this.scope.window, "eval");
    else if (!this.patched.has("eval") && isNew("eval read")) this.watchEval();
    if (!policy.allowsKeyword("wasm-unsafe-eval") && isNew("WebAssembly"))
      for (const name of ["Module", "compile", "instantiate", "instantiateStreaming"])
        this.guard(this.scope.window.WebAssembly, name, "wasm-unsafe-eval");
  }

  /** A wrapper would break direct `eval`'s access to local variables, so reading `eval` reports the violation. */
  private watchEval(): void {
    const { window } = this.scope;
    const original: unknown = Reflect.get(window, "eval");
    const check = { directive: "script-src", action: EVAL, blockedURI: "eval" };
    Object.defineProperty(window, "eval", {
      get: () => {
        if (!this.isExempt) this.check(check, (policy) => policy.allowsKeyword("unsafe-eval"));
        return original;
      },
    });
  }

  private guardFunction(): void {
    const { window } = this.scope;
    this.guard(window, "Function");
    defineAll(window.Function.prototype, { constructor: window.Function });
  }

  private guard(owner: object, name: string, keyword = "unsafe-eval"): void {
    const { EvalError, WebAssembly } = this.scope.window;
    const [blockedURI, action, Refusal] =
      keyword === "unsafe-eval"
        ? ["eval", EVAL, EvalError]
        : ["wasm-eval", "Compiling WebAssembly", WebAssembly.CompileError];
    const checked = (args: unknown[]): unknown[] => {
      const isAllowed =
        this.isExempt ||
        this.check({ directive: "script-src", action, blockedURI }, (policy) =>
          policy.allowsKeyword("unsafe-eval", keyword),
        );
      if (isAllowed) return args;
      throw new Refusal(
        `${action} violates the following Content Security Policy directive because 'unsafe-eval' is not an allowed source of script.`,
      );
    };
    const original = this.exempt(() => Reflect.get(owner, name));
    if (!original) return;
    const guarded = new Proxy(original, {
      apply: (target, self, args) => Reflect.apply(target, self, checked(args)),
      construct: (target, args, made) => Reflect.construct(target, checked(args), made),
    });
    defineAll(owner, { [name]: guarded });
  }

  /** A forbidden `style` attribute is emptied, but `getAttribute` still gives its text. */
  private guardStyles(): void {
    const { document, Element, Node } = this.scope.window;
    const ignored = new WeakMap<Element, string>();
    const { getAttribute } = Element.prototype;
    defineAll(Element.prototype, {
      getAttribute(this: Element, name: string) {
        return (name === "style" && ignored.get(this)) || getAttribute.call(this, name);
      },
    });
    let isCloning = false;
    const { cloneNode } = Node.prototype;
    defineAll(Node.prototype, {
      cloneNode(this: Node, isDeep?: boolean) {
        isCloning = true;
        try {
          return cloneNode.call(this, isDeep);
        } finally {
          isCloning = false;
        }
      },
    });
    watchElements(document, "*", {
      changed: (element, attribute) => {
        if (attribute === "style") ignored.delete(element);
        // What is set through `element.style` is allowed.
        if (attribute !== "style" || isCloning || Reflect.get(implOf(element), "_settingCssText"))
          return;
        const text = element.getAttribute("style");
        if (!text || this.allowsInline("style-src-attr", text, element)) return;
        element.setAttribute("style", "");
        ignored.set(element, text);
      },
    });
  }

  private check(check: Check, isAllowed: (policy: Policy) => boolean): boolean {
    const violated = this.list.filter((policy) => !isAllowed(policy));
    for (const policy of violated) this.report(policy, check);
    return !violated.some(({ isEnforced }) => isEnforced);
  }

  private report(policy: Policy, { directive, action, blockedURI, element }: Check): void {
    const { window, network, url, closed } = this.scope;
    const name = policy.governing(directive) ?? directive;
    const rule = [name, ...(policy.directives.get(name) ?? [])].join(" ");
    const text = `${action} violates the following Content Security Policy directive: "${rule}".`;
    if (!policy.isEnforced) this.log("info", [`${text} The policy is report-only.`]);
    else if (!blockedURI.endsWith("eval")) network.logError(`${text} The action has been blocked.`);
    const fields = {
      documentURI: url,
      blockedURI,
      violatedDirective: directive,
      effectiveDirective: directive,
      originalPolicy: policy.text,
      disposition: policy.isEnforced ? "enforce" : "report",
    };
    const event = newEvent(window, "securitypolicyviolation", { bubbles: true, composed: true });
    setImmediate(() => {
      if (closed.aborted) return;
      (element?.isConnected ? element : (window.document ?? window)).dispatchEvent(
        Object.assign(event, fields),
      );
    });
    // `report-to` overrides `report-uri`, and its reports are sent later, unseen by Playwright.
    if (policy.directives.has("report-to")) return;
    const named = Object.entries(fields).map(([key, value]) => [
      key.replace(/[A-Z]+/, (part) => `-${part.toLowerCase()}`),
      value,
    ]);
    for (const address of policy.directives.get("report-uri") ?? []) {
      const outgoing = {
        url: URL.parse(address, url)?.href ?? "",
        method: "POST",
        headers: { "content-type": "application/csp-report" },
        body: Buffer.from(JSON.stringify({ "csp-report": Object.fromEntries(named) })),
        resourceType: "other",
      };
      network
        .send(outgoing, {
          from: url,
          destination: "report",
          mode: "no-cors",
          credentials: "same-origin",
        })
        .catch(() => {});
    }
  }
}
