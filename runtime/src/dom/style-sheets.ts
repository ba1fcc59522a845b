/** Lets a document's own style sheets decide what is visible, on a given device. */

import { approximate } from "../base/capabilities";
import type { DomWindow } from "../base/patch";
import { newEvent } from "../base/patch";
import { ALL_PROPERTIES, BOX_PROPERTIES, Cascade, type Tree } from "../css/cascade";
import { useStyleSource } from "../css/computed-style";
import { installMatchMedia } from "../css/match-media";
import type { Device } from "../css/media";
import { watchPositioned } from "../css/overlays";
import { fullStyles } from "../css/resolved-values";
import { TIMING, type Values } from "../css/rule-set";
import type { Descriptors, Sheet } from "../css/sheet";
import { type StyleResource, watchResources } from "../css/style-resources";
import { layoutOf } from "../layout/geometry";
import { inThePast, type Past, selectorEngine } from "./selectors";
import { SheetLists } from "./sheet-lists";
import { watchMotion } from "./transitions";

export { linkedCss } from "./sheet-lists";

export interface Styles {
  /** Changes the viewport or an emulated media feature, and notifies the app. */
  emulate(changes: Partial<Device>): void;
  /** The images and fonts of the elements rendered since the last call. */
  urls(): StyleResource[];
}

const POSITION = /^position$/;
const sheetLists = new WeakMap<Document, SheetLists>();

const endings = new WeakMap<Sheet[], Map<string, Descriptors>>();

/** The keyframes whose last frame shows or hides an element. */
function endsIn(sheets: Sheet[]): Map<string, Descriptors> {
  const find = (): [string, Descriptors][] =>
    sheets.flatMap(({ keyframes }) => [...keyframes].filter(([, end]) => Object.keys(end).length));
  return endings.get(sheets) ?? endings.set(sheets, new Map(find())).get(sheets)!;
}

/** An animation that fills forwards takes its last frame's values at once. */
function lastingEnd(timing: Values, ends: Map<string, Descriptors>): Descriptors | undefined {
  const { animation = "", "animation-name": name = "", "animation-fill-mode": fill = "" } = timing;
  const words = `${animation} ${name} ${fill}`.split(/[\s,]+/);
  if (!words.includes("forwards") && !words.includes("both")) return undefined;
  const end = words.map((word) => ends.get(word)).find(Boolean);
  if (end) approximate("motion");
  return end;
}

function useCascade({ document }: DomWindow, device: Device): Cascade {
  const { sheetsOf } = sheetLists.get(document)!;
  const cascade = new Cascade(document, sheetsOf, device, selectorEngine);
  fullStyles.set(document, {
    valuesOf: (element, pseudo) => cascade.valuesOf(element, ALL_PROPERTIES, pseudo),
    variable: (name, element) => cascade.variable(name, element),
  });
  useStyleSource(document, (element, pseudo) => {
    const values = cascade.valuesOf(element, BOX_PROPERTIES, pseudo);
    const ends = pseudo ? undefined : endsIn(sheetsOf(document));
    const end = ends?.size ? lastingEnd(cascade.valuesOf(element, TIMING), ends) : undefined;
    return end ? Object.create(values, Object.getOwnPropertyDescriptors(end)) : values;
  });
  watchPositioned(document, () => cascade.rulesOf(document, POSITION));
  return cascade;
}

/** For a window whose glue gives no device. The DOM libraries' own styles show elements that a browser hides. */
export function useOwnCascade(window: DomWindow): void {
  sheetLists.set(window.document, new SheetLists(window));
  useCascade(window, { width: window.innerWidth, height: window.innerHeight });
}

/** Call it after `prepareWindow`. */
export function installStyleSheets(window: DomWindow, initial: Device): Styles {
  const { document } = window;
  const { sheetsOf } = sheetLists.get(document)!;
  const device = { ...initial };
  const notifyQueries = installMatchMedia(window, device);
  let cascade: Cascade;
  const resize = (): void => {
    const { width, height, deviceScaleFactor = 1 } = device;
    const sizes = {
      innerWidth: width,
      innerHeight: height,
      outerWidth: width,
      outerHeight: height,
    };
    for (const [name, value] of Object.entries({ ...sizes, devicePixelRatio: deviceScaleFactor }))
      Object.defineProperty(window, name, { value, configurable: true, writable: true });
    cascade = useCascade(window, device);
    layoutOf(document)?.reset();
  };
  resize();
  const treesAround = (element: Element): Tree[] =>
    [element.getRootNode() as Tree, element.shadowRoot ?? []].flat();
  const valuesFor = (wanted: RegExp) => (element: Element, past?: Past) => {
    if (!past) return cascade.valuesOf(element, wanted);
    return inThePast(past, () => {
      const [values, copy] = [cascade.valuesOf(element, wanted), {} as Values];
      for (const name in values) copy[name] = values[name];
      return copy;
    });
  };
  watchMotion(window, {
    timingOf: valuesFor(TIMING),
    showingOf: valuesFor(BOX_PROPERTIES),
    valuesOf: valuesFor(ALL_PROPERTIES),
    hasKeyframes: (name, element) =>
      [document, ...treesAround(element)].some((tree) =>
        sheetsOf(tree).some(({ keyframes }) => keyframes.has(name)),
      ),
    restylesOthers: (element, key) =>
      treesAround(element).some((tree) => cascade.rulesOf(tree, ALL_PROPERTIES).context.has(key)),
  });
  return {
    emulate(changes) {
      Object.assign(device, changes);
      resize();
      if ("width" in changes) window.dispatchEvent(newEvent(window, "resize"));
      notifyQueries();
    },
    urls: watchResources(document, () => ({ cascade, sheets: sheetsOf(document) })),
  };
}
