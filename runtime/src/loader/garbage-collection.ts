/** Frees the pages that have closed. Left to itself, V8 keeps them until the heap is nearly full. */

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { releaseModulesOfClosedPages } from "./script-cache";

type Collect = (options: object) => void;

/** How much the heap may grow between two collections, each of which takes about a tenth of a second. */
const GROWTH = 100e6;

let collect: Collect | undefined;
let limit = 2 * GROWTH;
/** The heap's size after the latest collection that was sure to free every closed page. */
let baseline = GROWTH;

const heapSize = (): number => getHeapStatistics().used_heap_size;

function prepare(): Collect {
  setFlagsFromString("--expose-gc");
  const gc: Collect = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}

/** With `isIdle`, the test is sleeping and a collection costs it no time, so the threshold is lower. */
export function freeClosedPages({ isIdle = false } = {}): void {
  if (heapSize() < limit - (isIdle ? GROWTH / 2 : 0)) return;
  releaseModulesOfClosedPages();
  (collect ??= prepare())({ type: "major" });
  if (heapSize() > baseline + GROWTH) {
    // Optimiser jobs and cached `eval` code retain windows. A last-resort collection drops them, and all cached code.
    collect({ type: "major", flavor: "last-resort" });
    baseline = heapSize();
  }
  limit = heapSize() + GROWTH;
}
