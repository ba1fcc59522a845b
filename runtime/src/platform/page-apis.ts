/** Small APIs of a document, and members whose value never changes here. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { defineAll, type DomWindow } from "../base/patch";
import { NOT_CHROMIUM } from "../css/sheet";
import { type Environment, refuse } from "./environment";
import { instance } from "./unsupported-apis";
import { reflectedProperty } from "./properties";
import { defineAllLazy } from "./services";

/** A call that would change one of these values makes the test fall back to the browser. */
const CONSTANTS = {
  Window: {
    crossOriginIsolated: false,
    originAgentCluster: true,
    credentialless: false,
    offscreenBuffering: true,
    fence: null,
  },
  Document: {
    wasDiscarded: false,
    prerendering: false,
    fullscreen: false,
    webkitIsFullScreen: false,
    pictureInPictureEnabled: true,
    fullscreenElement: null,
    webkitFullscreenElement: null,
    webkitCurrentFullScreenElement: null,
    pointerLockElement: null,
    pictureInPictureElement: null,
    activeViewTransition: null,
    xmlEncoding: null,
    xmlVersion: null,
    xmlStandalone: false,
    rootElement: null,
    // `document.all` behaves like undefined, which no script can imitate.
    all: undefined,
  },
  ShadowRoot: {
    slotAssignment: "named",
    fullscreenElement: null,
    pointerLockElement: null,
    pictureInPictureElement: null,
  },
  Element: { currentCSSZoom: 1, activeViewTransition: null },
  HTMLElement: { editContext: null },
};

/** Enumerated attributes, each with its default value. */
const ENUMERATED = {
  HTMLElement: {
    inputMode: "",
    enterKeyHint: "",
    autocapitalize: "",
    virtualKeyboardPolicy: "",
    writingSuggestions: "true",
  },
  HTMLImageElement: { loading: "auto", decoding: "auto" },
  HTMLLinkElement: { as: "" },
};

function addMissing(owner: object, members: PropertyDescriptorMap): void {
  for (const [name, descriptor] of Object.entries(members))
    if (!(name in owner)) Object.defineProperty(owner, name, { ...descriptor, configurable: true });
}

/** An inherited boolean attribute whose values are two keywords. */
function switchProperty(attribute: string, on: string, off: string): PropertyDescriptor {
  return {
    get(this: Element) {
      return this.closest(`[${attribute}]`)?.getAttribute(attribute) !== off;
    },
    set(this: Element, value: unknown) {
      this.setAttribute(attribute, value ? on : off);
    },
  };
}

function addMembers(window: DomWindow): void {
  const ownerOf = (name: string): object =>
    name === "Window" ? window : Reflect.get(window, name).prototype;
  const mapped = (
    values: object,
    make: (name: string, value: unknown) => PropertyDescriptor,
  ): PropertyDescriptorMap =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, make(name, value)]));
  for (const [name, values] of Object.entries(CONSTANTS))
    addMissing(
      ownerOf(name),
      mapped(values, (_, value) => ({ value, writable: true })),
    );
  for (const [name, values] of Object.entries(ENUMERATED))
    addMissing(ownerOf(name), mapped(values, reflectedProperty));
  for (const name of ["HTMLButtonElement", "HTMLInputElement"])
    addMissing(ownerOf(name), {
      formAction: {
        ...reflectedProperty("formAction", ""),
        get(this: Element) {
          return new URL(this.getAttribute("formaction") || this.ownerDocument.URL, this.baseURI)
            .href;
        },
      },
    });
  const alias = (name: string): PropertyDescriptor => ({
    get() {
      return Reflect.get(this, name);
    },
    set(value) {
      Reflect.set(this, name, value);
    },
  });
  addMissing(window.HTMLFormElement.prototype, { encoding: alias("enctype") });
  addMissing(window.HTMLElement.prototype, {
    spellcheck: switchProperty("spellcheck", "true", "false"),
    autocorrect: switchProperty("autocorrect", "on", "off"),
    outerText: {
      ...alias("innerText"),
      set(this: Element, text: string) {
        this.replaceWith(text);
      },
    },
  });
  addMissing(window.Document.prototype, {
    webkitHidden: alias("hidden"),
    webkitVisibilityState: alias("visibilityState"),
    // Setting `document.domain` no longer has any effect.
    domain: { get: () => window.location.hostname, set() {} },
  });
  addMissing(
    window.WheelEvent.prototype,
    mapped({ wheelDelta: "deltaY", wheelDeltaX: "deltaX", wheelDeltaY: "deltaY" }, (_, delta) => ({
      get() {
        return -120 * Math.sign(Reflect.get(this, delta as string)) || 0;
      },
    })),
  );
  addMissing(window, {
    clientInformation: alias("navigator"),
    webkitRequestAnimationFrame: alias("requestAnimationFrame"),
    webkitCancelAnimationFrame: alias("cancelAnimationFrame"),
  });
  const method = (value: unknown): PropertyDescriptor => ({ value, writable: true });
  // Given null, editors compute the caret position from client rects.
  const noCaret = method(() => (approximate("hit-testing"), null));
  addMissing(window.Document.prototype, {
    caretPositionFromPoint: noCaret,
    caretRangeFromPoint: noCaret,
  });
  for (const name of ["Element", "Document", "ShadowRoot"])
    addMissing(ownerOf(name), { customElementRegistry: { get: () => window.customElements } });
  function getHTML(this: Element, options?: object): string {
    return options ? unsupported("The page's getHTML() with options") : this.innerHTML;
  }
  for (const name of ["Element", "ShadowRoot"])
    addMissing(ownerOf(name), { getHTML: method(getHTML) });
  addMissing(window.Location.prototype, {
    ancestorOrigins: {
      get() {
        const origins =
          window.parent === window ? [] : unsupported("A frame's location.ancestorOrigins");
        return Object.assign(origins, { contains: () => false, item: () => null });
      },
    },
  });
  function moveBefore(this: Node, node: Node, next: Node | null): void {
    const focused = window.document.activeElement as HTMLElement | null;
    const hadFocus = node.contains(focused);
    this.insertBefore(node, next);
    if (hadFocus) focused?.focus({ preventScroll: true });
  }
  for (const name of ["Element", "Document", "DocumentFragment"])
    addMissing(ownerOf(name), { moveBefore: method(moveBefore) });
}

/** Trusted Types are not enforced: a Content Security Policy that requires them falls back to the browser. */
export function trustedTypes({ window }: Environment): object {
  const wrap = (name: string, text: string): unknown =>
    // `eval` returns a non-string unevaluated, so a trusted script stays a string.
    name === "Script"
      ? text
      : instance(window, `Trusted${name}`, { toString: () => text, toJSON: () => text });
  const is = (name: string) => (value: unknown) =>
    Object(value)[Symbol.toStringTag] === `Trusted${name}`;
  const factory = {
    defaultPolicy: null as object | null,
    emptyHTML: wrap("HTML", ""),
    emptyScript: "",
    isHTML: is("HTML"),
    isScript: is("Script"),
    isScriptURL: is("ScriptURL"),
    getPropertyType: () => null,
    getAttributeType: () => null,
    createPolicy(this: { defaultPolicy: unknown }, name: string, rules: object = {}) {
      const methods = ["HTML", "Script", "ScriptURL"].map((kind) => [
        `create${kind}`,
        (text: unknown, ...rest: unknown[]) => {
          const rule = Reflect.get(rules, `create${kind}`);
          if (!rule)
            throw new window.TypeError(
              `Policy ${name}'s TrustedTypePolicyOptions did not specify a 'create${kind}' member.`,
            );
          return wrap(kind, String(rule(String(text), ...rest) ?? ""));
        },
      ]);
      const policy = instance(window, "TrustedTypePolicy", {
        name,
        ...Object.fromEntries(methods),
      });
      if (name === "default") this.defaultPolicy = policy;
      return policy;
    },
  };
  return instance(window, "TrustedTypePolicyFactory", factory);
}

/** Routers inspect `window.navigation`, and then use `history`. */
function navigation(window: DomWindow): object {
  const listen = (type: string): never =>
    unsupported(`Listening for the Navigation API's "${type}"`);
  const object = instance(window, "Navigation", {
    transition: null,
    activation: null,
    get currentEntry() {
      return instance(window, "NavigationHistoryEntry", {
        url: window.location.href,
        sameDocument: true,
        getState() {},
      });
    },
    addEventListener: listen,
  });
  for (const type of ["navigate", "navigatesuccess", "navigateerror", "currententrychange"])
    Object.defineProperty(object, `on${type}`, { get: () => null, set: () => listen(type) });
  return object;
}

export function installPageApis(environment: Environment): void {
  const { window } = environment;
  addMembers(window);
  const isEnabled = { get: () => environment.permits("fullscreen") };
  addMissing(window.Document.prototype, {
    fullscreenEnabled: isEnabled,
    webkitFullscreenEnabled: isEnabled,
  });
  defineAllLazy(window, { navigation: () => navigation(window) });
  const registered = new Set<string>();
  defineAll(window.CSS, {
    supports(...parts: string[]) {
      const [, property = ""] = /^\(?\s*([a-z][\w-]*)\s*:/.exec(parts.join(":")) ?? [];
      return (
        !NOT_CHROMIUM.test(parts.join(":")) &&
        (parts.length > 1 || !!property || parts[0].includes("("))
      );
    },
    registerProperty({ name }: PropertyDefinition) {
      if (!String(name).startsWith("--"))
        refuse(environment, "SyntaxError", "Custom property names must start with '--'.");
      if (registered.has(name))
        refuse(
          environment,
          "InvalidModificationError",
          "The name provided has already been registered.",
        );
      registered.add(name);
    },
  });
}
