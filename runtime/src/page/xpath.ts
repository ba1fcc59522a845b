/** The common part of XPath 1.0, which happy-dom lacks. Anything else is unsupported. */

import { unsupported } from "./errors";
import { TEXT_NODE, inDocumentOrder, isElement } from "./tree";

type Value = Node[] | string | number | boolean;
interface Context {
  node: Node;
  position: number;
  size: number;
}
type Expression = (context: Context) => Value;
type Step = (node: Node) => Node[];

function chain(node: Node, next: (from: Node) => Node | null): Node[] {
  const nodes = [];
  for (let other = next(node); other; other = next(other)) nodes.push(other);
  return nodes;
}

const ancestors: Step = (node) => chain(node, (from) => from.parentNode);
const descendants: Step = (node) => [...node.childNodes].flatMap(selfAndDescendants);
const selfAndDescendants: Step = (node) => [node, ...descendants(node)];
const later: Step = (node) => chain(node, (from) => from.nextSibling);
const earlier: Step = (node) => chain(node, (from) => from.previousSibling);

/** Each axis lists its nodes nearest first, which is the order that positions count in. */
const AXES: Record<string, Step | undefined> = {
  self: (node) => [node],
  child: (node) => [...node.childNodes],
  parent: (node) => ancestors(node).slice(0, 1),
  ancestor: ancestors,
  "ancestor-or-self": (node) => [node, ...ancestors(node)],
  descendant: descendants,
  "descendant-or-self": selfAndDescendants,
  "following-sibling": later,
  "preceding-sibling": earlier,
  following: (node) => [node, ...ancestors(node)].flatMap(later).flatMap(selfAndDescendants),
  preceding: (node) =>
    [node, ...ancestors(node)].flatMap(earlier).flatMap((n) => selfAndDescendants(n).reverse()),
  attribute: (node) => (isElement(node) ? [...node.attributes] : []),
};

const textOf = (node: Node): string =>
  (node as Attr).ownerElement ? (node as Attr).value : (node.textContent ?? "");
const asString = (value: Value): string =>
  Array.isArray(value) ? (value[0] ? textOf(value[0]) : "") : String(value);
const asBoolean = (value: Value): boolean => (Array.isArray(value) ? value.length > 0 : !!value);

const FUNCTIONS: Record<string, ((args: Value[], context: Context) => Value) | undefined> = {
  contains: ([text, part]) => asString(text).includes(asString(part)),
  "starts-with": ([text, part]) => asString(text).startsWith(asString(part)),
  "normalize-space": ([text], { node }) =>
    asString(text ?? [node])
      .replace(/[ \t\r\n]+/g, " ")
      .replace(/^ | $/g, ""),
  string: ([text], { node }) => asString(text ?? [node]),
  concat: (args) => args.map(asString).join(""),
  not: ([value]) => !asBoolean(value),
  count: ([nodes]) => (nodes as Node[]).length,
  position: (_, { position }) => position,
  last: (_, { size }) => size,
};

function comparison(holds: (a: string, b: string) => boolean) {
  const texts = (value: Value): string[] =>
    Array.isArray(value) ? value.map(textOf) : [String(value)];
  return (left: Value, right: Value): Value =>
    texts(left).some((a) => texts(right).some((b) => holds(a, b)));
}

/** Binary operators, loosest first. */
const OPERATORS: Record<string, (left: Value, right: Value) => Value>[] = [
  { or: (a, b) => asBoolean(a) || asBoolean(b) },
  { and: (a, b) => asBoolean(a) && asBoolean(b) },
  { "=": comparison((a, b) => a === b), "!=": comparison((a, b) => a !== b) },
  {
    "<": comparison((a, b) => +a < +b),
    ">": comparison((a, b) => +a > +b),
    "<=": comparison((a, b) => +a <= +b),
    ">=": comparison((a, b) => +a >= +b),
  },
  { "|": (a, b) => inDocumentOrder([...(a as Node[]), ...(b as Node[])]) },
];

class Parser {
  private readonly source: string;
  private readonly tokens: string[];

  constructor(source: string) {
    this.source = source;
    this.tokens = source.match(/"[^"]*"|'[^']*'|\/\/|::|\.\.|[!<>]=|\w[\w-]*|\S/g) ?? [];
  }

  parse(): Expression {
    const expression = this.binary(0);
    return this.tokens.length ? this.fail() : expression;
  }

  private fail(): never {
    return unsupported(`The XPath ${this.source}`);
  }

  private take(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() !== undefined;
  }

  private closedBy<T>(token: string, inner: T): T {
    return this.take(token) ? inner : this.fail();
  }

  private binary(level: number): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.operand();
    let expression = this.binary(level + 1);
    while (Object.hasOwn(operators, this.tokens[0] ?? "")) {
      const apply = operators[this.tokens.shift() ?? ""];
      const [left, right] = [expression, this.binary(level + 1)];
      expression = (context) => apply(left(context), right(context));
    }
    return expression;
  }

  private operand(): Expression {
    const [token = "", next] = this.tokens;
    if (/^["'\d]/.test(token)) {
      this.tokens.shift();
      return () => (/^\d/.test(token) ? Number(token) : token.slice(1, -1));
    }
    if (this.take("(")) {
      const inner = this.closedBy(")", this.binary(0));
      const filter = this.predicates();
      return this.path((context) => filter(inner(context) as Node[]));
    }
    if (next === "(" && token !== "text" && token !== "node") return this.call();
    if (token.startsWith("/")) return this.path(({ node }) => [node.ownerDocument ?? node]);
    const step = this.step();
    return this.path(({ node }) => step(node));
  }

  private call(): Expression {
    const [name] = this.tokens.splice(0, 2);
    const apply = FUNCTIONS[name] ?? this.fail();
    const args: Expression[] = [];
    while (!this.take(")")) {
      args.push(this.binary(0));
      this.take(",");
    }
    return (context) =>
      apply(
        args.map((arg) => arg(context)),
        context,
      );
  }

  private path(start: (context: Context) => Node[]): Expression {
    const steps: Step[] = [];
    while (this.tokens[0]?.startsWith("/")) {
      if (this.tokens.shift() === "//") steps.push(selfAndDescendants);
      steps.push(this.step());
    }
    return (context) =>
      inDocumentOrder(
        steps.reduce((nodes, step) => [...new Set(nodes.flatMap(step))], start(context)),
      );
  }

  private step(): Step {
    if (this.take(".")) return (node) => [node];
    if (this.take("..")) return (node) => ancestors(node).slice(0, 1);
    let axisName = this.take("@") ? "attribute" : "child";
    if (this.tokens[1] === "::") [axisName] = this.tokens.splice(0, 2);
    const axis = AXES[axisName] ?? this.fail();
    const name = this.tokens.shift() ?? "";
    if (!/^(\*|[a-z][\w-]*)$/i.test(name)) this.fail();
    let matches = (node: Node): boolean =>
      axisName === "attribute"
        ? name === "*" || (node as Attr).name === name
        : isElement(node) && (name === "*" || node.localName === name.toLowerCase());
    if (this.take("(")) {
      matches = this.closedBy(")", (node: Node) => name === "node" || node.nodeType === TEXT_NODE);
    }
    const filter = this.predicates();
    return (node) => filter(axis(node).filter(matches));
  }

  private predicates(): (nodes: Node[]) => Node[] {
    const predicates: Expression[] = [];
    while (this.take("[")) predicates.push(this.closedBy("]", this.binary(0)));
    const keep = (nodes: Node[], predicate: Expression): Node[] =>
      nodes.filter((node, index) => {
        const value = predicate({ node, position: index + 1, size: nodes.length });
        return typeof value === "number" ? value === index + 1 : asBoolean(value);
      });
    return (nodes) => predicates.reduce(keep, nodes);
  }
}

export function queryXPath(source: string, root: Node): Element[] {
  // Playwright reads an absolute path as relative to the locator that it is chained to.
  const path = source.startsWith("/") && isElement(root) ? `.${source}` : source;
  const value = new Parser(path).parse()({ node: root, position: 1, size: 1 });
  if (!Array.isArray(value)) throw new Error(`The XPath ${source} does not select elements`);
  return value.filter(isElement);
}
