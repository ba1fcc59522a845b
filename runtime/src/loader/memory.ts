/** Frees the pages that have closed. Left to itself, V8 keeps them until the heap is nearly full. */

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

type Collect = (options: object) => void;

/** How much the heap may grow between two collections, each of which takes a few tenths of a second. */
const GROWTH = 200e6;

let collect: Collect | undefined;
let limit = GROWTH;

function prepare(): Collect {
  setFlagsFromString("--expose-gc");
  const gc: Collect = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}

export function freeClosedPages(): void {
  if (getHeapStatistics().used_heap_size < limit) return;
  // While the optimising compiler is at work, an ordinary collection frees no window. This kind stops it.
  (collect ??= prepare())({ type: "major", flavor: "last-resort" });
  limit = getHeapStatistics().used_heap_size + GROWTH;
}
