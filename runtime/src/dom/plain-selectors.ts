/** The selectors that every engine reads alike: no state, no namespace, and none of jQuery's additions. */

import { AttributeAction, parse, type Selector, SelectorType } from "css-what";

function isPlainToken(token: Selector): boolean {
  switch (token.type) {
    case SelectorType.Attribute:
      // css-select finds an empty word in an empty list.
      if (token.action === AttributeAction.Element && !token.value) return false;
      return token.action !== AttributeAction.Not && isPlainName(token);
    case SelectorType.Tag:
      return isPlainName(token);
    case SelectorType.Pseudo:
      return (
        token.name === "not" && Array.isArray(token.data) && token.data.flat().every(isPlainToken)
      );
    default:
      return /^(descendant|child|adjacent|sibling)$/.test(token.type);
  }
}

function isPlainName({ name, namespace }: { name: string; namespace: string | null }): boolean {
  return namespace === null && /^[a-z][a-z\d-]*$/.test(name);
}

export function isPlain(selector: string): boolean {
  try {
    const list = parse(selector);
    return list.length > 0 && list.flat().every(isPlainToken);
  } catch {
    return false;
  }
}
