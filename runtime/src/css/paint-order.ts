/** Which of two elements is painted later, by stacking contexts. */

import { flatChildren, flatLineage, flatParent } from "../base/tree";
import { styleOf } from "./computed-style";
import { layersOf } from "./top-layer";

interface Level {
  element: Element;
  z: number;
}

/** In-flow content paints between negative z-indexes and positioned elements. */
const IN_FLOW = -0.5;
const TOP_LAYER = 2 ** 32;

/** The stacking contexts around an element, outermost first, followed by its own level in the innermost. */
function levelsOf(element: Element): Level[] {
  const top = layersOf(element.ownerDocument).filter(({ kind }) => kind !== "dialog");
  let levels: Level[] = [];
  let positioned: Element | undefined;
  for (const each of flatLineage(element).reverse()) {
    const { declared } = styleOf(each);
    const { position = "static", opacity = "1", isolation } = declared;
    const parent = flatParent(each);
    const takesIndex =
      position !== "static" || (parent && /flex|grid/.test(styleOf(parent).display));
    const z = takesIndex ? Number.parseInt(declared["z-index"]?.replace(/^calc\(/, "") ?? "") : NaN;
    const hasEffect = ["transform", "translate", "scale", "filter", "clip-path"].some(
      (name) => (declared[name] ?? "none") !== "none",
    );
    const place = top.findIndex((layer) => layer.element === each);
    const isContext = hasEffect || Number(opacity) < 1 || isolation === "isolate";
    if (place >= 0) levels = [{ element: each, z: TOP_LAYER + place }];
    else if (!Number.isNaN(z) || isContext || /^(fixed|sticky)$/.test(position))
      levels.push({ element: each, z: z || 0 });
    else {
      if (position !== "static") positioned = each;
      continue;
    }
    positioned = undefined;
  }
  const isOwnContext = levels.at(-1)?.element === element;
  const z = isOwnContext ? -Infinity : positioned ? 0 : IN_FLOW;
  return [...levels, { element: positioned ?? element, z }];
}

function comesLater(one: Element, other: Element): boolean {
  const [first, second] = [one, other].map((each) => flatLineage(each).reverse());
  const depth = first.findIndex((each, index) => each !== second[index]);
  if (depth < 0 || !second[depth]) return depth >= 0;
  const siblings = flatChildren(first[depth - 1]);
  return siblings.indexOf(first[depth]) > siblings.indexOf(second[depth]);
}

export function isPaintedAbove(one: Element, other: Element): boolean {
  const [ours, theirs] = [one, other].map(levelsOf);
  for (const [depth, { element, z }] of ours.entries()) {
    const level = theirs[depth];
    if (level.z !== z) return z > level.z;
    if (level.element !== element) return comesLater(element, level.element);
    if (depth === theirs.length - 1) break;
  }
  return comesLater(one, other);
}
