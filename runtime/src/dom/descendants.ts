/** Lists elements, in the fastest way that the library has. */

import { library } from "./library";

export function elementsWith(root: Document, attribute: string): Element[] {
  return (
    library
      .descendants?.(root)
      ?.filter((element) => library.attributeOf(element, attribute) !== null) ??
    Array.from(root.querySelectorAll(`[${attribute}]`))
  );
}
