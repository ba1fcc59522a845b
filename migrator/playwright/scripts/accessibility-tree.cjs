// A page's accessibility tree, as a flat list. Both engines run this one function, whatever Playwright's version.

/** @typedef {import("./earlier-states.cjs").State} State */

/**
 * Playwright runs this in the page, so it must be self-contained. Each line is `shape role "name" [state]...`. The
 * shape is a digest of the tags and first classes above the node, which the rows of a list share.
 * @param {any[]} elements The step's elements. Their lines are also returned as `subject`.
 * @param {number} id Of this snapshot. The first snapshot's id also identifies the document.
 * @param {(looks: Map<number, Map<any, State>>) => object} [judge] Adds its verdict on the latest snapshots.
 * @param {any} [document]
 * @returns {{document: number, look: number, lines: string[], subject: string[]} | undefined}
 */
function outline(elements, id, judge, document = /** @type {any} */ (globalThis).document) {
  const [MOST_LINES, MOST_SIBLINGS, LONGEST_NAME, MOST_LOOKS] = [2000, 100, 100, 20];
  const UNSEEN = /^(script|style|template|noscript|datalist|defs|title|desc)$/;
  const DEVELOPER_TOOL = /^nextjs-portal|^vite-.*overlay|dev-?tool|^djDebug|^sfwdt|^tsqd-|^__next-build/i;
  const NAMED_BY_CONTENT = /^(button|link|heading|option|menuitem\w*|tab|cell|columnheader|treeitem)$/;
  const ROLES = Object.fromEntries(
    `a:link button summary:button select:combobox textarea:textbox option img dialog table tr:row td:cell
    th:columnheader ul:list ol:list li:listitem nav:navigation main form article output:status iframe
    h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading`
      .split(/\s+/)
      .map((pair) => [pair.split(":")[0], pair.split(":").pop()]),
  );
  while (document.defaultView.frameElement) document = document.defaultView.frameElement.ownerDocument;
  // A frame of another origin cannot see its page.
  if (document.defaultView.parent !== document.defaultView) return undefined;
  const wanted = new Set(elements);
  /** @type {string[]} */
  const lines = [];
  /** @type {string[]} */
  const subject = [];
  /** @type {Map<any, State>} */
  const shown = new Map();

  const remember = (/** @type {any} */ element) => {
    /** @type {Record<string, string>} */
    const attributes = {};
    for (const name of element.getAttributeNames()) attributes[name] = element.getAttribute(name);
    const value = /^(input|textarea|select)$/.test(element.localName) ? element.value : undefined;
    shown.set(element, { attributes, value, isFocused: element.getRootNode().activeElement === element });
  };

  const quoted = (/** @type {string} */ text) => {
    // A long word with a digit may be a key. Cut between words, so that a secret can still be masked.
    const plain = text.replace(/\s+/g, " ").trim().slice(0, 1000).replace(/(?=[\w-]*\d)[\w-]{32,}/g, "*");
    return `"${plain.length > LONGEST_NAME ? plain.slice(0, LONGEST_NAME).replace(/\S*$/, "…") : plain}"`;
  };

  const childrenOf = (/** @type {any} */ element) => {
    const { localName: tag } = element;
    if (tag === "iframe") return [element.contentDocument?.body].filter(Boolean);
    if (/^(textarea|canvas|video|audio|object)$/.test(tag)) return [];
    const assigned = tag === "slot" ? element.assignedNodes() : [];
    if (assigned.length) return assigned;
    const nodes = [];
    for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling) nodes.push(node);
    return tag === "details" && !element.open ? nodes.filter((node) => node.localName === "summary") : nodes;
  };

  /** A field's value is left out: it may be a secret. @type {(element: any, role: string) => unknown[]} */
  const statesOf = (element, role) => [
    ...["checked", "disabled", "expanded", "selected", "pressed", "invalid"].filter(
      (state) => element.getAttribute(`aria-${state}`) === "true",
    ),
    element.localName === "input" && element.checked && "checked",
    element.hasAttribute("disabled") && "disabled",
    role === "textbox" && element.value && "filled",
  ];

  /** @type {(element: any, above: {shape: number, role: string, isLive: boolean, isMuted: boolean, isSubject: boolean}) => void} */
  function visit(element, above) {
    const { localName: tag } = element;
    const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? "";
    const [firstClass] = attribute("class").trim().split(/\s/);
    if (lines.length >= MOST_LINES || UNSEEN.test(tag)) return;
    if ([tag, attribute("id"), firstClass].some((name) => DEVELOPER_TOOL.test(name))) return;
    const { display, visibility } = element.ownerDocument.defaultView.getComputedStyle(element);
    if (display === "none") return;
    if (visibility === "visible") remember(element);
    const field = /^(checkbox|radio|button|submit)$/.test(attribute("type")) ? attribute("type") : "textbox";
    const role = attribute("role") || (tag === "input" ? field : Object.hasOwn(ROLES, tag) ? ROLES[tag] : "");
    let { shape } = above;
    for (const letter of tag === "body" ? "" : `${tag}.${firstClass}`)
      shape = (Math.imul(shape, 31) + letter.charCodeAt(0)) >>> 0;
    const here = {
      shape,
      role: NAMED_BY_CONTENT.test(role) ? role : above.role,
      isLive:
        above.isLive ||
        /^(alert|status|tooltip|progressbar)$/.test(role) ||
        /polite|assertive/.test(attribute("aria-live")),
      isMuted: above.isMuted || attribute("aria-hidden") === "true",
      isSubject: above.isSubject || wanted.has(element),
    };
    const children = childrenOf(element);
    const text = children.map((/** @type {any} */ node) => (node.nodeType === 3 ? node.data : " ")).join("");
    const name = text.trim() || attribute("aria-label") || attribute("alt") || attribute("placeholder");
    const testId = attribute("data-testid");
    if (visibility === "visible" && (name || role || testId)) {
      const box = display === "contents" || tag === "option" ? undefined : element.getBoundingClientRect();
      const states = [
        testId && `testid=${testId.slice(0, LONGEST_NAME)}`,
        ...(role ? statesOf(element, role) : []),
        here.isLive && "live",
        here.isMuted && "aria-hidden",
        box && !(box.width && box.height) && "no size",
      ].flatMap((state) => (state ? `[${state}]` : []));
      const line = [shape.toString(36), role || here.role || "text", quoted(name), ...states].join(" ");
      lines.push(line);
      if (here.isSubject) subject.push(line);
    }
    const inner = children.filter((/** @type {any} */ node) => node.nodeType === 1);
    // New rows and dialogs come first or last.
    inner.splice(MOST_SIBLINGS / 2, inner.length - MOST_SIBLINGS);
    for (const child of inner) visit(child, here);
  }

  const { pathname, search, hash } = document.location;
  lines.push(`0 url ${quoted(pathname + search + hash)}`, `0 title ${quoted(document.title)}`);
  const top = { shape: 1, role: "", isLive: false, isMuted: false, isSubject: wanted.has(document.documentElement) };
  if (document.body) visit(document.body, top);
  if (document.documentElement) remember(document.documentElement);
  const { first, looks } = (document[Symbol.for("migrate.document")] ??= { first: id, looks: new Map() });
  if (looks.set(id, shown).size > MOST_LOOKS) looks.delete(looks.keys().next().value);
  return { document: first, look: id, lines, subject, ...judge?.(looks) };
}

module.exports = { outline };
