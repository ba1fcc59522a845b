/**
 * The events of CSS transitions and animations. Values change at once, but code that waits for an
 * end gets it when a browser would send it. Only what a listener could hear is worked out.
 */

import { define, windowOf, type DomWindow } from "../base/patch";
import { nextTask } from "../base/timing";
import { isElement, lineage } from "../base/tree";
import { refreshStyles, styleOf, type Declared } from "../css/computed-style";
import { fire, type EventFields } from "./events";
import { hasListener } from "./listeners";

export interface MotionSource {
  /** The element's `transition` and `animation` properties, the winning one last. */
  timingOf(element: Element): Declared;
  /** Its declared `display` and `visibility`, which cost less than all values. */
  showingOf(element: Element): Declared;
  /** All its declared values. */
  valuesOf(element: Element): Declared;
  hasKeyframes(name: string): boolean;
}

interface Timing {
  name: string;
  duration: number;
  delay: number;
  rounds: number;
}

/** The attributes that elements had before a batch of changes. */
type Past = Map<Node, Map<string, string | null>>;

const HANDLERS = [
  "TransitionEnd",
  "TransitionStart",
  "TransitionRun",
  "AnimationEnd",
  "AnimationStart",
];
const TYPES = HANDLERS.map((name) => name.toLowerCase());
const PROPS = HANDLERS.map((name) => `on${name}`);
const ON_TYPES = TYPES.map((type) => `on${type}`);
const KEYWORD =
  /^(linear|ease.*|step.*|.*\(.*|normal|reverse|alternate.*|forwards|backwards|both|running|paused|allow-discrete)$/;
const GRADUAL =
  /^(opacity|transform|translate|scale|rotate|(backdrop-)?filter|visibility|clip-path|fill|stroke.*|top|right|bottom|left|z-index|(row-|column-)?gap|flex-(grow|shrink|basis)|grid-template-.*|font-(size|weight)|letter-spacing|(margin|padding).*|(.*-)?(color|width|height|shadow|radius|position))$/;
const INITIAL: Declared = { opacity: "1", visibility: "visible", transform: "none" };
/** `auto` is what a size or an offset has if nothing sets it, and it jumps. */
const SIZE = /^((max-)?(width|height)|top|right|bottom|left|z-index|flex-basis)$/;

const parts = (value: string, separator: string): string[] =>
  value
    .split(new RegExp(`${separator}(?![^(]*\\))`))
    .map((part) => part.trim())
    .filter(Boolean);
const isTime = (word: string): boolean => /^-?[\d.]+m?s$/.test(word);
const isCount = (word: string): boolean => /^([\d.]+|infinite)$/.test(word);
const toTime = (word = "0s"): number =>
  isTime(word) ? Number.parseFloat(word) * (word.endsWith("ms") ? 1 : 1000) : 0;

function timings(declared: Declared, kind: "transition" | "animation"): Timing[] {
  const nameKey = kind === "transition" ? "property" : "name";
  const unnamed = kind === "transition" ? "all" : "none";
  const lists: Record<string, (string | undefined)[]> = { [nameKey]: [unnamed] };
  for (const [property, value = ""] of Object.entries(declared)) {
    if (property.startsWith(`${kind}-`)) lists[property.slice(kind.length + 1)] = parts(value, ",");
    if (property !== kind) continue;
    const items = parts(value, ",").map((item) => parts(item, "\\s+"));
    const isName = (word: string): boolean =>
      !isTime(word) && !isCount(word) && !KEYWORD.test(word);
    lists[nameKey] = items.map((words) => words.find(isName) ?? unnamed);
    lists.duration = items.map((words) => words.filter(isTime)[0]);
    lists.delay = items.map((words) => words.filter(isTime)[1]);
    lists["iteration-count"] = items.map((words) => words.find(isCount));
  }
  return lists[nameKey].map((name = unnamed, index) => {
    const item = (key: string): string | undefined => lists[key]?.[index % lists[key].length];
    const count = item("iteration-count") ?? "1";
    const rounds = count === "infinite" ? Infinity : Number(count);
    return { name, duration: toTime(item("duration")), delay: toTime(item("delay")), rounds };
  });
}

/** Where React last kept an element's props. Each copy of it has a key of its own, and listing keys is slow. */
let propsKey = "";

/** React listens for everything at its root, so there it is the elements' props that tell. */
function listens(target: object): boolean {
  // React puts none on a window.
  const keys = (): string[] => ("nodeType" in target ? Object.getOwnPropertyNames(target) : []);
  if (!Object.hasOwn(target, propsKey))
    propsKey = keys().find((key) => key.startsWith("__reactProps$")) ?? propsKey;
  const props = Reflect.get(target, propsKey);
  if (props && PROPS.some((name) => props[name])) return true;
  return (
    TYPES.some(
      (type, index) => hasListener(target, type) || Reflect.get(target, ON_TYPES[index]),
    ) && !keys().some((key) => key.startsWith("_reactListening"))
  );
}

function* heardUnder(element: Element, isHeard: boolean): Generator<Element> {
  const hears = isHeard || listens(element);
  if (hears) yield element;
  for (let child = element.firstElementChild; child; child = child.nextElementSibling)
    yield* heardUnder(child, hears);
}

const drafts = new WeakMap<Document, Document>();

/**
 * A bare copy of the element and its ancestors, on which rules can be tried. It lives in a document of
 * its own, and is made of `div`s under other names, so that nothing loads or runs.
 */
function standIn(element: Element, past?: Past): Element {
  const owner = element.ownerDocument;
  const draft =
    drafts.get(owner) ?? drafts.set(owner, owner.implementation.createHTMLDocument("")).get(owner)!;
  const copies = lineage(element).map((each) => {
    const copy = draft.createElement(each.localName === "html" ? "html" : "div");
    define(copy, "localName", each.localName);
    const values = each.getAttributeNames().map((name) => [name, each.getAttribute(name)] as const);
    for (const [name, value] of new Map([...values, ...(past?.get(each) ?? [])]))
      if (value !== null && /^[a-z_][\w.-]*$/i.test(name)) copy.setAttribute(name, value);
    return copy;
  });
  draft.documentElement?.remove();
  draft.append(copies.reduce((child, parent) => (parent.append(child), parent)));
  return copies[0];
}

const running = new WeakMap<Element, Map<string, object>>();

/** A newer run under the same key replaces this one, and so does hiding the element. */
function run(
  element: Element,
  key: string,
  events: [string, number, EventFields][],
  lasts = () => true,
): void {
  const runs = running.get(element) ?? running.set(element, new Map()).get(element)!;
  runs.set(key, events);
  for (const [type, time, fields] of events.filter(([, at]) => at < Infinity)) {
    windowOf(element).setTimeout(() => {
      refreshStyles(element.ownerDocument);
      if (runs.get(key) !== events || !styleOf(element).rendered || !lasts()) return;
      // React listens under the old name if it finds no `TransitionEvent`, and a browser obliges.
      const old = `webkit${HANDLERS[TYPES.indexOf(type)]}`;
      const hearsOld = (each: Element): boolean =>
        hasListener(each, old) && !hasListener(each, type);
      for (const name of lineage(element).some(hearsOld) ? [type, old] : [type])
        fire(element, name, { ...fields, pseudoElement: "", composed: false });
    }, time);
  }
}

function startTransitions(
  element: Element,
  list: Timing[],
  source: MotionSource,
  past: Past,
): void {
  if (!list.some(({ duration, delay }) => duration + delay > 0)) return;
  const [before, after] = [
    source.valuesOf(standIn(element, past)),
    source.valuesOf(standIn(element)),
  ];
  for (const property of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [from, to] = [before, after].map((values) => values[property] ?? INITIAL[property]);
    const propertyName = property === "background" ? "background-color" : property;
    const jumps =
      SIZE.test(property) &&
      [from, to].some((value) => !value || /^(auto|none|.*-content)$/.test(value));
    const timing = list
      .filter(({ name }) => name === "all" || `${propertyName}-`.startsWith(`${name}-`))
      .at(-1);
    if (
      from === to ||
      jumps ||
      !GRADUAL.test(propertyName) ||
      propertyName === "position" ||
      !timing
    )
      continue;
    const { duration, delay } = timing;
    if (duration + delay <= 0) continue;
    run(element, `transition ${propertyName}`, [
      ["transitionrun", 0, { propertyName, elapsedTime: 0 }],
      ["transitionstart", delay, { propertyName, elapsedTime: 0 }],
      ["transitionend", delay + duration, { propertyName, elapsedTime: duration / 1000 }],
    ]);
  }
}

function startAnimations(
  element: Element,
  list: Timing[],
  source: MotionSource,
  past?: Past,
): void {
  const names = (subject: Element): string[] =>
    timings(source.timingOf(subject), "animation").map(({ name }) => name);
  for (const { name: animationName, duration, delay, rounds } of list) {
    if (!source.hasKeyframes(animationName)) continue;
    const has = (subject: Element): boolean => names(subject).includes(animationName);
    if (past && !hasBegun(element, has, source, past)) continue;
    const length = duration * rounds;
    run(
      element,
      `animation ${animationName}`,
      [
        ["animationstart", delay, { animationName, elapsedTime: 0 }],
        ["animationend", delay + length, { animationName, elapsedTime: length / 1000 }],
      ],
      () => has(element),
    );
  }
}

/** Whether the changes gave the element its animation, or brought it into view. */
function hasBegun(
  element: Element,
  has: (subject: Element) => boolean,
  source: MotionSource,
  past: Past,
): boolean {
  const hides = (each: Element): boolean =>
    (source.showingOf(each).display ?? (each.hasAttribute("hidden") ? "none" : "")) === "none";
  const before = standIn(element, past);
  // What lies above the outermost change shows as it did.
  const outermost = lineage(element)
    .map((each) => past.has(each))
    .lastIndexOf(true);
  const [had, wasHidden] = [
    has(before),
    lineage(before)
      .slice(0, outermost + 1)
      .some(hides),
  ];
  if (had && !wasHidden) return false;
  const after = standIn(element);
  return (!had && has(after)) || (wasHidden && !lineage(after).some(hides));
}

const revealing = new WeakMap<Document, (element: Element) => boolean>();

/** Whether this task showed the element through a transition of `visibility`, which starts out hidden. */
export function isAboutToShow(element: Element): boolean {
  return revealing.get(element.ownerDocument)?.(element) ?? false;
}

function pastOf(records: MutationRecord[]): Past {
  const past: Past = new Map();
  for (const { target, attributeName, oldValue } of [...records].reverse()) {
    if (attributeName)
      past.set(target, (past.get(target) ?? new Map()).set(attributeName, oldValue));
  }
  // Frameworks set attributes to what they were.
  for (const [target, values] of past) {
    if ([...values].every(([name, old]) => (target as Element).getAttribute(name) === old))
      past.delete(target);
  }
  return past;
}

function startsHidden(element: Element, source: MotionSource, past: Past): boolean {
  const isGradual = ({ name, duration, delay }: Timing): boolean =>
    /^(all|visibility)$/.test(name) && duration + delay > 0;
  if (!lineage(element).some((each) => past.has(each))) return false;
  if (!timings(source.timingOf(element), "transition").some(isGradual)) return false;
  const before = lineage(standIn(element, past)).map((each) => source.showingOf(each));
  return before[0].visibility === "hidden" && before.every(({ display }) => display !== "none");
}

export function installMotion(window: DomWindow, source: MotionSource): void {
  const { document } = window;
  const heard = (roots: Node[]): Set<Element> => {
    const outermost = [...new Set(roots)].filter(isElement).filter((root) => root.isConnected);
    const above = new Set(outermost.flatMap((root) => [...lineage(root), document, window]));
    const listening = new Set([...above].filter(listens));
    const isHeard = (root: Element): boolean =>
      [...lineage(root), document, window].some((each) => listening.has(each));
    return new Set(outermost.flatMap((root) => [...heardUnder(root, isHeard(root))]));
  };
  let inThisTask: MutationRecord[] = [];
  const respond = (records: MutationRecord[]): void => {
    if (!inThisTask.length) void nextTask().then(() => (inThisTask = []));
    inThisTask = inThisTask.concat(records);
    const past = pastOf(records);
    const added = heard(records.flatMap((record) => [...record.addedNodes]));
    const changed = heard([...past.keys()]);
    for (const element of new Set([...added, ...changed])) {
      const declared = source.timingOf(element);
      startAnimations(
        element,
        timings(declared, "animation"),
        source,
        added.has(element) ? undefined : past,
      );
      if (changed.has(element))
        startTransitions(element, timings(declared, "transition"), source, past);
    }
  };
  const options = { subtree: true, childList: true, attributes: true, attributeOldValue: true };
  const observer = new window.MutationObserver(respond);
  observer.observe(document, options);
  revealing.set(document, (element) => {
    respond(observer.takeRecords());
    const past = pastOf(inThisTask);
    const added = new Set(inThisTask.flatMap((record) => [...record.addedNodes]));
    const isNew = (each: Element): boolean => lineage(each).some((above) => added.has(above));
    return lineage(element).some((each) => startsHidden(each, source, past) && !isNew(each));
  });
}
