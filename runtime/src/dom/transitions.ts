/**
 * The events of CSS transitions and animations. Values change at once, but end events fire when a browser would fire
 * them. Only events that have a listener are computed.
 */

import { approximate } from "../base/capabilities";
import { windowOf, type DomWindow } from "../base/patch";
import { afterDelay, nextTask } from "../base/timing";
import { flatChildren, flatLineage, isElement } from "../base/tree";
import { onMutations, refreshStyles, styleOf, type Declared } from "../css/computed-style";
import { fire, type EventFields } from "./events";
import { hasListener } from "./listeners";
import type { Past } from "./selectors";

/** With `past`, each method returns the values from before a batch of mutations. */
export interface MotionSource {
  /** The element's `transition` and `animation` properties, the winning one last. */
  timingOf(element: Element, past?: Past): Declared;
  /** The element's declared `display` and `visibility`, which are faster to get than all values. */
  showingOf(element: Element, past?: Past): Declared;
  valuesOf(element: Element, past?: Past): Declared;
  hasKeyframes(name: string, element: Element): boolean;
  /** Whether an attribute, or a `.class`, of the element can change the values of other elements. */
  restylesOthers(element: Element, key: string): boolean;
}

interface Timing {
  name: string;
  duration: number;
  delay: number;
  rounds: number;
}

const HANDLERS = [
  "TransitionEnd",
  "TransitionStart",
  "TransitionRun",
  "AnimationEnd",
  "AnimationStart",
];
const TYPES = HANDLERS.map((name) => name.toLowerCase());
const KEYWORD =
  /^(linear|ease.*|step.*|.*\(.*|normal|reverse|alternate.*|forwards|backwards|both|running|paused|allow-discrete)$/;
const GRADUAL =
  /^(opacity|transform|translate|scale|rotate|(backdrop-)?filter|visibility|clip-path|fill|stroke.*|top|right|bottom|left|z-index|(row-|column-)?gap|flex-(grow|shrink|basis)|grid-template-.*|font-(size|weight)|letter-spacing|(margin|padding).*|(.*-)?(color|width|height|shadow|radius|position))$/;
const INITIAL: Declared = { opacity: "1", visibility: "visible", transform: "none" };
/** These properties default to `auto`, which cannot be interpolated. */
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
  for (const property in declared) {
    const value = declared[property] ?? "";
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

function listens(target: object): boolean {
  return TYPES.some((type) => hasListener(target, type) || Reflect.get(target, `on${type}`));
}

/** Whether a change of these attributes reaches further than the element itself. */
function isFarReaching(
  element: Element,
  old: Map<string, string | null>,
  source: MotionSource,
): boolean {
  const words = (text: string | null): string[] => text?.split(/\s+/) ?? [];
  // An element that stops being `display: none` starts its descendants' animations.
  if (old.has("class") && source.showingOf(element, new Map([[element, old]])).display === "none")
    return true;
  return [...old].some(([name, value]) => {
    const [before, after] = [value, element.getAttribute(name)];
    if (name === "style") return /--|display|visibility/.test(`${before} ${after}`);
    if (name === "hidden" || name === "open") return true;
    const [had, has] = name === "class" ? [words(before), words(after)] : [[], []];
    const classes = [...had, ...has].filter((each) => had.includes(each) !== has.includes(each));
    return [name, ...classes.map((each) => `.${each}`)].some((key) =>
      source.restylesOthers(element, key),
    );
  });
}

const running = new WeakMap<Element, Map<string, object>>();

/** Schedules the events. A newer run with the same key cancels them, and so does hiding the element. */
function run(
  element: Element,
  key: string,
  events: [string, number, EventFields][],
  lasts = () => true,
): void {
  const runs = running.get(element) ?? running.set(element, new Map()).get(element)!;
  runs.set(key, events);
  for (const [type, time, fields] of events.filter(([, at]) => at < Infinity)) {
    afterDelay(windowOf(element), time, () => {
      refreshStyles(element.ownerDocument);
      if (runs.get(key) !== events || !styleOf(element).rendered || !lasts()) return;
      // React listens for the `webkit` name if it finds no `TransitionEvent`, and a browser fires that too.
      const old = `webkit${HANDLERS[TYPES.indexOf(type)]}`;
      const hearsOld = (each: Element): boolean =>
        hasListener(each, old) && !hasListener(each, type);
      for (const name of flatLineage(element).some(hearsOld) ? [type, old] : [type])
        fire(element, name, { ...fields, pseudoElement: "", composed: false });
    });
  }
}

function startTransitions(
  element: Element,
  list: Timing[],
  source: MotionSource,
  past: Past,
): void {
  if (!list.some(({ duration, delay }) => duration + delay > 0)) return;
  const [before, after] = [source.valuesOf(element, past), source.valuesOf(element)];
  const properties = new Set<string>();
  for (const values of [before, after]) for (const property in values) properties.add(property);
  for (const propertyName of properties) {
    const [from, to] = [before, after].map(
      (values) => values[propertyName] ?? INITIAL[propertyName],
    );
    const jumps =
      SIZE.test(propertyName) &&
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
  for (const { name: animationName, duration, delay, rounds } of list) {
    if (!source.hasKeyframes(animationName, element)) continue;
    const has = (then?: Past): boolean =>
      timings(source.timingOf(element, then), "animation").some(
        ({ name }) => name === animationName,
      );
    if (past && has(past) && !wasHidden(element, source, past)) continue;
    const length = duration * rounds;
    run(
      element,
      `animation ${animationName}`,
      [
        ["animationstart", delay, { animationName, elapsedTime: 0 }],
        ["animationend", delay + length, { animationName, elapsedTime: length / 1000 }],
      ],
      () => has(),
    );
  }
}

/** Ancestors above the outermost change are displayed as before. */
function wasHidden(element: Element, source: MotionSource, past: Past): boolean {
  const path = flatLineage(element);
  const hid = (each: Element): boolean => {
    const attribute = past.get(each)?.get("hidden");
    const hadAttribute = attribute === undefined ? each.hasAttribute("hidden") : attribute !== null;
    return (source.showingOf(each, past).display ?? (hadAttribute ? "none" : "")) === "none";
  };
  return path.slice(0, path.map((each) => past.has(each)).lastIndexOf(true) + 1).some(hid);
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
  // Frameworks often set attributes to their current values.
  for (const [target, values] of past) {
    if ([...values].every(([name, old]) => (target as Element).getAttribute(name) === old))
      past.delete(target);
  }
  return past;
}

function startsHidden(element: Element, source: MotionSource, past: Past): boolean {
  const isGradual = ({ name, duration, delay }: Timing): boolean =>
    /^(all|visibility)$/.test(name) && duration + delay > 0;
  if (!flatLineage(element).some((each) => past.has(each))) return false;
  if (!timings(source.timingOf(element), "transition").some(isGradual)) return false;
  return (
    source.showingOf(element, past).visibility === "hidden" && !wasHidden(element, source, past)
  );
}

export function watchMotion(window: DomWindow, source: MotionSource): void {
  const { document } = window;
  /** Adds the elements whose events would reach a listener. */
  const collect = (
    found: Set<Element>,
    element: Element,
    isDeep: boolean,
    isHeard?: boolean,
  ): void => {
    const hears =
      isHeard ||
      (isHeard === false
        ? listens(element)
        : [...flatLineage(element), document, window].some(listens));
    if (hears) found.add(element);
    if (!isDeep || element.localName === "svg") return;
    for (const child of flatChildren(element))
      if (isElement(child)) collect(found, child, true, hears);
  };
  let [unread, inThisTask]: MutationRecord[][] = [[], []];
  const respond = (): void => {
    refreshStyles(document);
    const records = unread;
    if (!records.length) return;
    if (!inThisTask.length) void nextTask().then(() => (inThisTask = []));
    [unread, inThisTask] = [[], inThisTask.concat(records)];
    const past = pastOf(records);
    const [added, changed] = [new Set<Element>(), new Set<Element>()];
    for (const node of records.flatMap((record) => [...record.addedNodes]))
      if (isElement(node) && node.isConnected && !added.has(node)) collect(added, node, true);
    for (const [node, old] of past)
      if (isElement(node) && node.isConnected)
        collect(changed, node, isFarReaching(node, old, source));
    // A state such as `:hover` starts no transition or animation here.
    if (added.size || changed.size) approximate("motion");
    for (const element of new Set([...added, ...changed])) {
      const declared = source.timingOf(element);
      if (isEmpty(declared)) continue;
      const isNew = added.has(element);
      startAnimations(element, timings(declared, "animation"), source, isNew ? undefined : past);
      if (changed.has(element))
        startTransitions(element, timings(declared, "transition"), source, past);
    }
  };
  onMutations(document, (records) => {
    if (!unread.length) queueMicrotask(respond);
    unread = unread.concat(records);
  });
  revealing.set(document, (element) => {
    respond();
    const past = pastOf(inThisTask);
    const added = new Set(inThisTask.flatMap((record) => [...record.addedNodes]));
    const isNew = (each: Element): boolean => flatLineage(each).some((above) => added.has(above));
    return flatLineage(element).some((each) => startsHidden(each, source, past) && !isNew(each));
  });
}

function isEmpty(declared: Declared): boolean {
  for (const _ in declared) return false;
  return true;
}
