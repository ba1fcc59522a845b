/** Normal flow: blocks below one another, and the rest in lines. */

import { flatChildren, isElement } from "../base/tree";
import { styleOf } from "../css/computed-style";
import { across, at, type Content, type Item, outerHeight, outerWidth, type Space } from "./box";

function containsBlock(element: Element): boolean {
  return flatChildren(element).some((child) => {
    const style = isElement(child) && styleOf(child);
    if (!style || !style.rendered || /^(absolute|fixed)$/.test(style.declared.position ?? ""))
      return false;
    return /^(inline|contents)$/.test(style.display)
      ? containsBlock(child)
      : !style.display.startsWith("inline");
  });
}

/** A custom element is inline by default, but is laid out as a block if it contains a block. */
export function isInLine({ isText, metrics }: Item): boolean {
  if (isText || /^(left|right)$/.test(metrics.value("float") ?? "")) return true;
  return metrics.display === "inline"
    ? !containsBlock(metrics.element)
    : metrics.display.startsWith("inline");
}

export function flow(items: Item[], space: Space): Content {
  const placed: Content["placed"] = new Map();
  let [x, y, lineHeight, lastMargin] = [0, 0, 0, 0];
  const endLine = (): void => {
    if (lineHeight) lastMargin = 0;
    [x, y, lineHeight] = [0, y + lineHeight, 0];
  };
  for (const item of items) {
    if (item.node.nodeName === "BR") {
      lineHeight ||= item.metrics.lineHeight;
      placed.set(item.node, at(item.layOut({ width: 0, fixed: { height: lineHeight } }), x, y));
      endLine();
    } else if (isInLine(item)) {
      const box = item.layOut({ ...space, shrinksToFit: true });
      if (x && x + outerWidth(box) > space.width + 1) endLine();
      placed.set(item.node, at(box, x, y));
      x += outerWidth(box);
      lineHeight = Math.max(lineHeight, outerHeight(box));
    } else {
      endLine();
      const box = item.layOut(space);
      const isCentred = item.metrics.value("margin-left") === "auto";
      y -= Math.max(0, Math.min(lastMargin, box.margin.top));
      placed.set(
        item.node,
        at(box, isCentred ? (space.width - box.width - across(box.margin)) / 2 : 0, y),
      );
      [y, lastMargin] = [y + outerHeight(box), box.margin.bottom];
    }
  }
  endLine();
  return { placed, height: y };
}
