/** Frees the pages that have closed. Left to itself, V8 keeps them until the heap is nearly full. */

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { releaseModulesOfClosedPages } from "./script-cache";

type Collect = (options: object) => void;

/** How much the heap may grow between two collections, each of which takes about a tenth of a second. */
const GROWTH = 100e6;

let collect: Collect | undefined;
let limit = 2 * GROWTH;
/** The heap's size after the latest collection that was sure to free all. */
let baseline = GROWTH;

const heapSize = (): number => getHeapStatistics().used_heap_size;

function prepare(): Collect {
  setFlagsFromString("--expose-gc");
  const gc: Collect = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}

/** In a sleep it costs the test no time, so it comes sooner. */
export function freeClosedPages({ isIdle = false } = {}): void {
  if (heapSize() < limit - (isIdle ? GROWTH / 2 : 0)) return;
  releaseModulesOfClosedPages();
  (collect ??= prepare())({ type: "major" });
  if (heapSize() > baseline + GROWTH) {
    // A job of the optimising compiler, or cached `eval` code, holds windows. This kind drops those, and all kept code.
    collect({ type: "major", flavor: "last-resort" });
    baseline = heapSize();
  }
  limit = heapSize() + GROWTH;
}
