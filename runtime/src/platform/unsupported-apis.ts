/**
 * Stand-ins for what Chromium has and the emulator lacks. Feature detection finds them, so a page takes the same path
 * as in a browser. Using a stand-in makes the test fall back to the browser.
 */

import { unsupported, UnsupportedError } from "../base/errors";
import { define, type DomWindow, type Method } from "../base/patch";
import { currentRun } from "../base/current-run";
import { describe, inherits, INTERFACE_NAMES, isGated, type Member } from "./interfaces";
import {
  assignable,
  defineLazy,
  handlerProperty,
  mixIn,
  referenceProperty,
  reflectedProperty,
} from "./properties";

export type Class = (new (...args: never[]) => object) & { prototype: object };

interface Registry {
  classes: Map<string, Class>;
  /** Real members for a class that is yet to be made. */
  additions: Map<string, () => object>;
  listen: Method;
}

/** The existing classes that get stand-ins for missing members. Other classes keep their members on instances. */
const COMPLETED =
  /^(Navigator|Range|Selection|Screen|CSS|URL|EventTarget|Node|Document\w*|ShadowRoot|CharacterData|Text|\w*Element|ElementInternals|CustomElementRegistry|\w*Event|Object|Array|ArrayBuffer|String|RegExp|Promise|Math|JSON|Intl|Date|Error|Set|Map|WeakMap|Iterator|Uint8Array|DataView|Atomics|WebAssembly)$/;

const registries = new WeakMap<object, Registry>();

function registryOf(window: DomWindow): Registry {
  if (!registries.has(window)) {
    const listen = window.EventTarget.prototype.addEventListener;
    registries.set(window, { classes: new Map(), additions: new Map(), listen });
  }
  return registries.get(window)!;
}

const lack = (what: string): never => unsupported(`The page's ${what}`);

function standInFunction(label: string): () => void {
  return function () {
    lack(label);
  };
}

/** A polyfill may call a method to test it, and replace it if it throws. That does not fail the test. */
function standInMethod(label: string, holder: object, name: string): () => void {
  return function method() {
    // A wrapper that has replaced the stand-in still depends on the missing method.
    if (Reflect.get(holder, name) !== method) lack(label);
    const error = new UnsupportedError(`The page's ${label}`);
    queueMicrotask(() => {
      if (Reflect.get(holder, name) === method) currentRun()?.info.recordError(error);
    });
    throw error;
  };
}

function standInObject(window: DomWindow, label: string, className: string): object {
  const target: object = className === "Object" ? {} : instance(window, className, {});
  const isKnown = describe(className).members.length > 0 && className !== "Object";
  return new Proxy(target, {
    get: (_, name) =>
      isKnown || typeof name === "symbol" || /^(then|toJSON|constructor|_.*)$/.test(name)
        ? Reflect.get(target, name)
        : lack(`${label}.${name}`),
  });
}

function standIn(
  window: DomWindow,
  owner: string,
  holder: object,
  { name, kind, detail }: Member,
): PropertyDescriptor {
  const label = owner === "globalThis" ? name : `${owner}.${name}`;
  if (kind === "^") return handlerProperty(name, registryOf(window).listen);
  if (kind === "@") return reflectedProperty(name, JSON.parse(detail));
  if (/^Element\.aria\w+Elements?$/.test(label)) return referenceProperty(name);
  if (kind === "=") return { value: JSON.parse(detail), writable: true };
  if (kind === "(") return { value: standInMethod(`${label}()`, holder, name), writable: true };
  if (kind === ">") return { get: () => classOf(window, detail), set: assignable(name) };
  // Chromium's members were recorded from a new event, whose other fields are empty.
  if (inherits(owner, "Event")) return { value: detail === "Array" ? [] : null, writable: true };
  let object: object | undefined;
  return {
    get() {
      if (this === Reflect.get(window, owner)?.prototype) return undefined;
      return kind === ":" ? (object ??= standInObject(window, label, detail)) : lack(label);
    },
    set: kind === "+" ? () => lack(label) : assignable(name),
  };
}

/** The members that a class or a namespace lacks. */
function lackedBy(name: string, owner: Class): Member[] {
  return describe(name).members.filter(
    (member) => !(member.name in (member.isStatic ? owner : (owner.prototype ?? owner))),
  );
}

function addStandIns(window: DomWindow, name: string, owner: Class, members: Member[]): void {
  for (const member of members) {
    const holder = member.isStatic ? owner : (owner.prototype ?? owner);
    const descriptor = standIn(window, name, holder, member);
    descriptor.configurable = true;
    Object.defineProperty(holder, member.name, descriptor);
    if (member.kind === "=" && /^[A-Z]/.test(member.name))
      Object.defineProperty(owner, member.name, descriptor);
  }
}

/** An event is only a set of fields, so every event class can be generated in full. */
function eventClass(name: string, Parent: typeof Event): Class {
  const fields = describe(name).members.filter(({ kind, isStatic }) => kind !== "(" && !isStatic);
  return class extends Parent {
    constructor(type: string, init?: EventInit) {
      super(type, init);
      for (const { name: field } of fields) {
        const value: unknown = Reflect.get(init ?? {}, field);
        if (value !== undefined) define(this, field, value);
      }
    }
  };
}

function makeClass(window: DomWindow, name: string): Class {
  const { parent } = describe(name);
  if (parent === "{}") return {} as Class;
  const Parent = classOf(window, parent);
  if (inherits(name, "Event")) return eventClass(name, Parent as typeof Event);
  const made = standInFunction(name);
  Object.setPrototypeOf(made.prototype, Parent.prototype);
  return made as unknown as Class;
}

function complete(window: DomWindow, name: string, made: Class): Class {
  if (made.prototype) {
    Object.defineProperty(made, "name", { value: name });
    define(made.prototype, Symbol.toStringTag, name);
  }
  addStandIns(window, name, made, lackedBy(name, made));
  return made;
}

/** The window's class of this name, or a stand-in. */
export function classOf(window: DomWindow, name: string): Class {
  const { classes, additions } = registryOf(window);
  if (classes.has(name)) return classes.get(name)!;
  const { value } = Object.getOwnPropertyDescriptor(window, name) ?? {};
  if (value?.prototype && !additions.has(name)) return value;
  const members = additions.get(name)?.() ?? {};
  const made = typeof members === "function" ? (members as Class) : makeClass(window, name);
  if (made !== members) mixIn(made.prototype ?? made, members);
  classes.set(name, made);
  return complete(window, name, made);
}

/** Gives a window interfaces, each made at its first use: a class, or members for a class that no script constructs. */
export function provide(window: DomWindow, makers: Record<string, () => object>): void {
  for (const [name, make] of Object.entries(makers)) {
    registryOf(window).additions.set(name, make);
    defineLazy(window, name, () => classOf(window, name));
  }
}

/** An object of an interface, with these members and stand-ins for the rest. */
export function instance<Members extends object>(
  window: DomWindow,
  name: string,
  members: Members,
): Members & EventTarget {
  const object = inherits(name, "EventTarget") ? new (classOf(window, "EventTarget"))() : {};
  Object.setPrototypeOf(object, classOf(window, name).prototype);
  return mixIn(object, members) as Members & EventTarget;
}

/** Every page lacks the same APIs, so the list is computed once. */
let plan:
  | { globals: string[]; members: [string, Member[]][]; gated: [string, string][] }
  | undefined;

function survey(window: DomWindow): NonNullable<typeof plan> {
  const isMade = (name: string): boolean => !!Object.getOwnPropertyDescriptor(window, name)?.value;
  const owners = [
    "globalThis",
    ...INTERFACE_NAMES.filter((name) => COMPLETED.test(name) && isMade(name)),
  ];
  return {
    globals: INTERFACE_NAMES.filter((name) => !(name in window)),
    members: owners.map((name) => [name, lackedBy(name, Reflect.get(window, name))]),
    gated: ["globalThis", "Navigator"].flatMap((owner) =>
      describe(owner).members.flatMap<[string, string]>((each) =>
        each.isGated ? [[owner, each.name]] : [],
      ),
    ),
  };
}

/** Call it when all else is installed. */
export function addWhatIsLacking(window: DomWindow, isSecure: boolean): void {
  plan ??= survey(window);
  for (const name of plan.globals)
    if (!(name in window)) defineLazy(window, name, () => classOf(window, name));
  for (const [name, members] of plan.members)
    if (members.length) addStandIns(window, name, Reflect.get(window, name), members);
  if (isSecure) return;
  for (const name of INTERFACE_NAMES) if (isGated(name)) Reflect.deleteProperty(window, name);
  for (const [owner, name] of plan.gated)
    for (const holder of owner === "Navigator"
      ? [window.navigator, window.Navigator.prototype]
      : [window])
      Reflect.deleteProperty(holder, name);
}

/** Adds a stand-in for a worker global that the page does not have either. */
export function addLackingGlobal(scope: object, name: string): void {
  define(scope, name, standInFunction(`${name}, in a worker,`));
}
