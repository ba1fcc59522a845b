// Evaluates a check on the earlier snapshots that accessibility-tree.cjs has stored in the page. So neither engine
// needs to know of a check in advance, and no attribute or value leaves the page.

/**
 * @typedef {{attributes: Record<string, string>, isFocused: boolean, value?: string}} State Of a shown element.
 * @typedef {object} Check
 * @property {string} name
 * @property {boolean} isNot
 * @property {(string | RegExp | undefined)[]} texts The check's arguments.
 * @property {number} [count] How many elements the check expects, if it checks nothing else.
 * @property {string[][]} conditions What a CSS locator requires: `tag`, `class` or an attribute, and a value.
 */

const CONDITION = /([.#])([\w-]+)|\[([\w-]+)(?:=["']?([^"'\]]*)["']?)?\]|^([\w-]+)/g;
const LAST_COMPOUND =
  /(?:^|[\s>+~])([\w-]*(?:[.#][\w-]+|\[[\w-]+(?:=[^\]]*)?\])*)(?::visible|:has-text\(.*\))?$/;

/** @type {(step: import("./tracer.cjs").Step, selector: string, args: any[]) => Check} */
function checkOf(step, selector, args) {
  const [name, isNot] = [step.name.replace("not.", ""), step.name.startsWith("not.")];
  const last = selector
    .split(" >> ")
    .findLast((part) => !/^(nth=|visible=|internal:(has|describe))/.test(part));
  const css = last?.replace(/^css=/, "") ?? "";
  const compound = /^([\w:-]+=|[/("'])/.test(css) ? "" : (LAST_COMPOUND.exec(css)?.[1] ?? "");
  const conditions = Array.from(
    compound.matchAll(CONDITION),
    ([, sign, word, attribute, value, tag]) =>
      tag ? ["tag", tag] : sign ? [sign === "." ? "class" : "id", word] : [attribute, value],
  );
  const isHidden =
    name === "toBeHidden" ||
    /"(visible|attached)":false|"state":"(hidden|detached)"/.test(step.args);
  const shown = /^(toBe(Visible|Hidden|Attached)|waitFor)/.test(name)
    ? Number(isHidden === isNot)
    : undefined;
  const count =
    name === "toHaveCount" && !isNot
      ? args[0]
      : Array.isArray(args[0]) && !isNot
        ? args[0].length
        : shown;
  const texts = args.map((each) =>
    typeof each === "string" || each instanceof RegExp ? each : undefined,
  );
  return { name, isNot, texts, count, conditions };
}

/**
 * Playwright runs this in the page, so it must be self-contained. run_results.py describes the result.
 * @param {any[]} elements
 * @param {Check} check
 * @param {Map<number, Map<any, State>>} looks Snapshots of the page. The last is the check's own.
 */
function hindsight(elements, { name, isNot, texts, count, conditions }, looks) {
  const SHAPE = /^(path|rect|circle|ellipse|line|polygon|polyline)$/;
  const [wanted, now] = [new Set(elements), [...looks.values()].pop() ?? new Map()];
  const isList = !/^(toBe|waitFor)/.test(name);
  const wordsOf = (text = "") => text.split(/\s+/).filter(Boolean);

  /** @type {(element: any, state: State | undefined, asked?: string[][]) => boolean} */
  const fits = (element, state, asked = conditions) =>
    !!state &&
    asked.every(([key, value]) => {
      const own = key === "tag" ? element.localName : state.attributes[key];
      return value === undefined
        ? own !== undefined
        : own === value || (key === "class" && wordsOf(own).includes(value));
    });

  /** @type {(state: State) => boolean | undefined} */
  function passes({ attributes, isFocused, value }) {
    if (name === "toBeFocused") return isFocused;
    const [expected, attribute] =
      name === "toHaveAttribute" ? [texts[1], String(texts[0])] : [texts[0], "class"];
    const own = name === "toHaveValue" ? value : attributes[name === "toHaveId" ? "id" : attribute];
    if (expected === undefined) return name === "toHaveAttribute" ? own !== undefined : undefined;
    if (typeof expected !== "string") return own !== undefined && own.search(expected) >= 0;
    if (name === "toContainClass")
      return wordsOf(expected).every((word) => wordsOf(own).includes(word));
    return own === expected;
  }

  /** Undefined if unknown. @type {(then: Map<any, State>) => boolean | undefined} */
  function passedAt(then) {
    if (/^to(BeFocused|Have(Class|Attribute|Id|Value)|ContainClass)$/.test(name)) {
      const state = elements.length === 1 ? then.get(elements[0]) : undefined;
      const result = state && passes(state);
      return result === undefined ? undefined : result !== isNot;
    }
    // Other locators, and texts, are compared through the accessibility trees.
    if (count === undefined || !conditions.length || name.endsWith("Text")) return undefined;
    // An element that has since gone or changed may have matched the locator.
    const found = [...then.keys()].filter(
      (each) => fits(each, then.get(each)) && (wanted.has(each) || !fits(each, now.get(each))),
    );
    const [least, most] = [found.filter((each) => wanted.has(each)), found].map(({ length }) =>
      isList ? length : Math.min(length, 1),
    );
    return most === count && (least === count || undefined);
  }

  /** What a count would include after a small change: hidden rows, `rect` for `rect.low`, any shape for `.low`. */
  function kin() {
    const [first] = elements;
    if (count && isList)
      return [...(first?.parentNode?.children ?? [])].find(
        (each) => each.localName === first.localName && !wanted.has(each) && !now.has(each),
      );
    if (count !== 0 || !conditions.length) return undefined;
    return [...now.keys()].find((each) =>
      conditions.length > 1
        ? fits(each, now.get(each), conditions.slice(0, 1))
        : SHAPE.test(each.localName),
    );
  }

  const judged = [...looks].slice(0, -1).map(([id, then]) => ({ id, result: passedAt(then) }));
  const [met, unmet] = [true, false].map((is) =>
    judged.filter(({ result }) => result === is).map(({ id }) => id),
  );
  return { met, unmet, kin: kin()?.localName ?? "" };
}

module.exports = { checkOf, hindsight };
