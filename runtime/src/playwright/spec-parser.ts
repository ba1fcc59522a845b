/** Reads a test file as a tree without comments, types or formatting. */

import { createHash } from "node:crypto";

import { parse as parseWithBabel } from "@babel/parser";

// oxlint-disable-next-line typescript/no-explicit-any
export type Node = { type: string } & Record<string, any>;

const FORMATTING =
  /^(start|end|loc|range|extra|errors|shorthand|interpreter|typeAnnotation|returnType|typeParameters|typeArguments|superTypeParameters|implements)$/;
const TYPE_WRAPPER = /^TS(As|Satisfies|NonNull|Instantiation)Expression$|^TSTypeAssertion$/;
const NO_CODE = /^(EmptyStatement|TS(Interface|TypeAlias)Declaration|TSDeclare(Function|Method))$/;

export const isFunction = (node?: Node): boolean => /Function|Method$/.test(node?.type ?? "");

export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as Value;
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

function isCode(node: Node | null): boolean {
  const isType = node?.importKind === "type" || node?.exportKind === "type" || node?.declare;
  // As in `import { type Page } from`.
  if (node?.specifiers?.length && !node.specifiers.some(isCode)) return false;
  return !node || !(isType || NO_CODE.test(node.type));
}

function chained({ operator, left, right }: Node): Node {
  const operands = [left, right].flatMap((each) =>
    each.type === "Chain" && each.operator === operator ? each.operands : [each],
  );
  return { type: "Chain", operator, operands };
}

/** `line` and `lastLine` are not enumerable, and so no part of a digest. */
function stripped(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter(isCode).map(stripped);
  if (typeof value !== "object" || value === null) return value;
  const node = value as Node;
  if (TYPE_WRAPPER.test(node.type)) return stripped(node.expression);
  const kept = Object.entries(node).filter(([key]) => !FORMATTING.test(key));
  const copy: Node = Object.assign(
    { type: "" },
    ...kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, item]) => ({ [key]: stripped(item) })),
  );
  // Formatters quote keys, sort flags, drop the brackets of `a && (b && c)` and rewrap the text of JSX.
  if (node.type === "RegExpLiteral") copy.flags = node.flags.split("").sort().join("");
  if (node.type === "LogicalExpression") return chained(copy);
  if (node.key && !node.computed)
    copy.key = String(node.key.name ?? node.key.value ?? node.key.id.name);
  if (node.type === "TaggedTemplateExpression")
    copy.raw = node.quasi.quasis.map((part: Node) => part.value.raw).join("\0");
  if (node.type === "JSXText") copy.value = node.value.replace(/\s+/g, " ").trim();
  if (node.type === "TemplateLiteral" && !node.expressions.length)
    return {
      type: "StringLiteral",
      value: node.quasis[0].value.cooked ?? node.quasis[0].value.raw,
    };
  const lines = { line: { value: node.loc?.start.line }, lastLine: { value: node.loc?.end.line } };
  return Object.defineProperties(copy, lines);
}

/** The file's statements. Throws on a syntax error. */
export function parse(file: string, text: string): Node[] {
  const { program } = parseWithBabel(text.replace(/^\ufeff/, ""), {
    sourceType: "unambiguous",
    errorRecovery: true,
    attachComment: false,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    plugins: [
      "decorators",
      "decoratorAutoAccessors",
      "deprecatedImportAssert",
      ...(/\.[cm]?tsx?$/.test(file) ? (["typescript"] as const) : []),
      ...(/\.[cm]?ts$/.test(file) ? [] : (["jsx"] as const)),
    ],
  });
  return stripped(program.body) as Node[];
}

export function childrenOf(node: Node): Node[] {
  const isName = (key: string): boolean => key === "property" && !node.computed;
  const values = Object.entries(node).flatMap(([key, value]) => (isName(key) ? [] : value));
  return values.filter((value) => value?.type);
}

/** A node and all below it, as far as `enters` allows. */
export function walk(start: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes = [start];
  for (const node of nodes)
    if (enters(node)) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export function namesIn(nodes: Node[]): string[] {
  return nodes.flatMap(({ type, name }) => (type.endsWith("Identifier") && name ? [name] : []));
}

/** The names of `a.b.c(...)`. Empty for any other node. */
export function calleeOf(node: Node): string[] {
  const names: string[] = [];
  let part = node.type === "CallExpression" ? node.callee : undefined;
  for (; part?.type === "MemberExpression"; part = part.object) names.unshift(part.property.name);
  return part?.type === "Identifier" ? [part.name, ...names] : [];
}

/** What an import, a re-export, `require` or `import()` names. */
export function specifierOf(node: Node): string | undefined {
  const isLoad = node.callee?.type === "Import" || String(calleeOf(node)) === "require";
  const source = isLoad ? node.arguments[0] : (node.source ?? node.moduleReference?.expression);
  return source?.type === "StringLiteral" ? source.value : undefined;
}
