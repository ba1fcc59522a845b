/** Flex and grid containers, and table rows: items share the space of their lines. */

import { split } from "../css/declarations";
import type { Metrics } from "../css/metrics";
import {
  across,
  at,
  type Content,
  down,
  type Item,
  largest,
  outerHeight,
  outerWidth,
  type Space,
  total,
} from "./box";

interface Track {
  size: number;
  grow: number;
  shrink: number;
}

/** An item, with the place and the outer width that its line gives it. */
interface Cell {
  item: Item;
  x: number;
  width: number;
}

/** Approximates the width of the longest word. */
const NARROWEST = 32;

const own = (item: Item, name: string): string | undefined =>
  item.isText ? undefined : item.metrics.value(name);
const gapOf = (container: Metrics, axis: string): number => container.length(`${axis}-gap`) ?? 0;

function share(tracks: Track[], room: number, gap: number): number[] {
  const free = room - total(tracks.map(({ size }) => size + gap)) + gap;
  const weights = tracks.map(({ size, grow, shrink }) => (free > 0 ? grow : shrink * size));
  const sum = Math.max(total(weights), 1);
  return tracks.map(({ size }, index) => Math.max(0, size + (free * weights[index]) / sum));
}

/** Where each size begins on the main axis. */
function justify(container: Metrics, sizes: number[], room: number, gap: number): number[] {
  const how = container.value("justify-content") ?? "";
  const free = Math.max(0, room - total(sizes) - gap * (sizes.length - 1));
  const between = how.startsWith("space") && sizes.length > 1 ? free / (sizes.length - 1) : 0;
  let next = how.endsWith("center") ? free / 2 : how.endsWith("end") ? free : 0;
  return sizes.map((size) => (next += size + gap + between) - size - gap - between);
}

/** The share of the free room that goes before an item on the cross axis. Undefined if it stretches. */
function alignmentOf(container: Metrics, item: Item, size: string): number | undefined {
  const how =
    own(item, "align-self")?.replace("auto", "") || container.value("align-items") || "normal";
  if (how.endsWith("center")) return 0.5;
  if (how.endsWith("end")) return 1;
  const isAuto = !item.isText && (own(item, size) ?? "auto") === "auto";
  return isAuto && /^(normal|stretch)$/.test(how) ? undefined : 0;
}

function trackOf(item: Item, size: number, room: number | undefined, floor: number): Track {
  const basis = item.metrics.pixels(own(item, "flex-basis"), room);
  const [grow, shrink] = [
    Number(own(item, "flex-grow")) || 0,
    Number(own(item, "flex-shrink") ?? 1) || 0,
  ];
  return { size: basis === undefined ? size : Math.max(basis, floor), grow, shrink };
}

/** `rows` says how each line takes up the height that is left over. */
function stackLines(
  container: Metrics,
  lines: Cell[][],
  space: Space,
  rows: string[] = [],
): Content {
  const layOut = ({ item, width }: Cell, height?: number) => {
    const isSized = container.display.includes("grid") && (own(item, "width") ?? "auto") !== "auto";
    const { margin } = item;
    const fixed = {
      width: isSized ? undefined : width - across(margin),
      height: height && height - down(margin),
    };
    return item.layOut({ width: isSized ? width : space.width, height: space.height, fixed });
  };
  const gap = gapOf(container, "row");
  const tracks = lines.map((line, index): Track => {
    const size = largest(line.map((cell) => outerHeight(layOut(cell))));
    const fixed = container.pixels(rows[index], space.height);
    if (fixed !== undefined) return { size: fixed, grow: 0, shrink: 0 };
    const takesRest = /fr\b/.test(rows[index] ?? "") || lines.length === 1;
    return {
      size,
      grow: Number(takesRest || !/fr\b/.test(rows.join())),
      shrink: Number(takesRest),
    };
  });
  const heights =
    space.height === undefined ? tracks.map(({ size }) => size) : share(tracks, space.height, gap);
  const placed: Content["placed"] = new Map();
  let y = 0;
  for (const [index, line] of lines.entries()) {
    for (const cell of line) {
      const alignment = alignmentOf(container, cell.item, "height");
      const isShort = alignment === undefined && outerHeight(layOut(cell)) !== heights[index];
      const box = layOut(cell, isShort ? heights[index] : undefined);
      const offset = Math.max(0, heights[index] - outerHeight(box)) * (alignment ?? 0);
      placed.set(cell.item.node, at(box, cell.x, y + offset));
    }
    y += heights[index] + gap;
  }
  return { placed, height: Math.max(0, y - gap) };
}

export function flexRow(container: Metrics, items: Item[], space: Space): Content {
  const gap = gapOf(container, "column");
  const wraps = container.value("flex-wrap")?.startsWith("wrap");
  const lines: [Item, Track][][] = [];
  let used = Infinity;
  for (const item of items) {
    const declared = item.metrics.pixels(own(item, "width"), space.width);
    const isRelative = declared !== undefined && own(item, "width")!.includes("%");
    const natural = isRelative ? declared : item.naturalWidth();
    const size = declared === undefined ? Math.min(natural, space.width) : natural;
    const track = trackOf(item, size, space.width, Math.min(natural, NARROWEST));
    if (!lines.length || (wraps && used + track.size > space.width + 1))
      [used] = [0, lines.push([])];
    lines.at(-1)!.push([item, track]);
    used += track.size + gap;
  }
  const cells = lines.map((line) => {
    const widths = share(
      line.map(([, track]) => track),
      space.width,
      gap,
    );
    const starts = justify(container, widths, space.width, gap);
    return line.map(([item], index) => ({ item, x: starts[index], width: widths[index] }));
  });
  return stackLines(container, cells, space);
}

export function flexColumn(container: Metrics, items: Item[], space: Space): Content {
  const gap = gapOf(container, "row");
  const layOut = (item: Item, height?: number) =>
    item.layOut({
      ...space,
      fixed: { height },
      shrinksToFit: alignmentOf(container, item, "width") !== undefined,
    });
  const natural = items.map((item) => layOut(item));
  const tracks = items.map((item, index) => {
    const size = outerHeight(natural[index]);
    const isSized = ["height", "min-height"].some((name) => (own(item, name) ?? "auto") !== "auto");
    const yields = !item.isText && (item.metrics.clips || isSized);
    const track = trackOf(item, size, space.height, yields ? 0 : size);
    return { ...track, shrink: yields ? track.shrink : 0 };
  });
  const heights =
    space.height === undefined ? natural.map(outerHeight) : share(tracks, space.height, gap);
  const starts = justify(container, heights, space.height ?? 0, gap);
  const placed: Content["placed"] = new Map();
  for (const [index, item] of items.entries()) {
    const first = natural[index];
    const box =
      outerHeight(first) === heights[index]
        ? first
        : layOut(item, heights[index] - down(first.margin));
    const offset = (space.width - outerWidth(box)) * (alignmentOf(container, item, "width") ?? 0);
    placed.set(item.node, at(box, offset, starts[index]));
  }
  return { placed, height: Math.max(0, total(heights) + gap * (items.length - 1)) };
}

function templateOf(container: Metrics, axis: string, room = 0): string[] {
  const words = split(
    container.value(`grid-template-${axis}`)?.replace(/\[.*?\]|^none$/g, " ") ?? "",
  );
  return words.flatMap((word) => {
    const [, count, repeated] = /^repeat\(([^,]*),(.*)\)$/s.exec(word) ?? [];
    if (!count) return word;
    const least = container.pixels(/[\d.]+(px|r?em)/.exec(repeated)?.[0]) || room;
    const times = Number(count) || Math.floor(room / (least + gapOf(container, "column"))) || 1;
    return Array.from({ length: Math.min(times, 1000) }, () => split(repeated)).flat();
  });
}

/** Items go into the cells in their order. A table's row is a grid of equal columns. */
export function grid(container: Metrics, items: Item[], space: Space): Content {
  const gap = gapOf(container, "column");
  const given =
    container.display === "table-row"
      ? items.map(() => "1fr")
      : templateOf(container, "columns", space.width);
  const tracks = (given.length ? given : ["1fr"]).map((column, index): Track => {
    const fixed = container.pixels(column, space.width);
    const fraction = Number(/([\d.]+)fr\b/.exec(column)?.[1] ?? 0);
    if (fixed !== undefined || fraction) return { size: fixed ?? 0, grow: fraction, shrink: 0 };
    const size = Math.min(items[index]?.naturalWidth() ?? 0, space.width / given.length);
    return { size, grow: Number(!/fr\b/.test(given.join())), shrink: 1 };
  });
  const widths = share(tracks, space.width, gap);
  const lines: Cell[][] = [];
  let column = Infinity;
  for (const item of items) {
    const place = own(item, "grid-column") ?? "";
    const span = Math.min(
      place.includes("-1") ? Infinity : Number(/span (\d+)/.exec(place)?.[1] ?? 1),
      widths.length,
    );
    if (column + span > widths.length) [column] = [0, lines.push([])];
    const x = total(widths.slice(0, column)) + gap * column;
    lines
      .at(-1)!
      .push({ item, x, width: total(widths.slice(column, (column += span))) + gap * (span - 1) });
  }
  return stackLines(container, lines, space, templateOf(container, "rows"));
}
