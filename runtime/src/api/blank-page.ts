/** Detects a web app's blank page, on which any assertion of absence would pass. */

import { servesWebApps } from "./supported-api";

const CONTENT = "input, textarea, select, button, img, svg, canvas, video, iframe";

function showsSomething(node: Node): boolean {
  if (node.nodeType === node.TEXT_NODE) return !!node.nodeValue?.trim();
  const element = node as Element;
  if (
    node.nodeType !== node.ELEMENT_NODE ||
    /^(script|noscript|style|template)$/.test(element.localName)
  )
    return false;
  return (
    !!element.shadowRoot ||
    element.matches(CONTENT) ||
    Array.from(node.childNodes).some(showsSomething)
  );
}

/** `about:blank` has no app that could have failed to render. */
export function isBlank(): boolean {
  if (!servesWebApps() || document.URL === "about:blank") return false;
  return !document.body || !showsSomething(document.body);
}
