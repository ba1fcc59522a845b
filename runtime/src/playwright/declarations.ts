/** Finds the calls that declare tests in a spec, to tell one test's code from that of the others. */

import { calleeOf, childrenOf, isFunction, memoized, namesIn, type Node, walk } from "./spec-parser";

const DECLARING_MEMBER = /^(only|skip|fixme|fail|describe|serial|parallel)$/;

/** Where Playwright has found a test. */
export interface Place {
  /** Without the titles of the enclosing blocks. */
  title: string;
  /** Undefined if a function of another file declares the test. */
  line: number | undefined;
}

interface TestNames {
  /** The names that Playwright's `test` goes by. */
  names: Set<string>;
  /** The functions that declare tests with `test`, and no hook. */
  wrappers: string[];
}

const isBlock = (call: Node): boolean => calleeOf(call).includes("describe");

/** Whether the node has the form `name("title", ..., body)`, by which a test or a block is declared. */
function isDeclaration(node: Node): boolean {
  const [name, ...members] = calleeOf(node);
  if (!name || !members.every((member) => DECLARING_MEMBER.test(member))) return false;
  const [first, last] = [node.arguments[0], node.arguments.at(-1)];
  if (isFunction(first)) return isBlock(node);
  return first !== last && (isFunction(last) || !members.length);
}

function makesTest(value: Node | null): boolean {
  if (value?.type === "ConditionalExpression") return namesIn(walk(value)).includes("test");
  if (/expect/i.test(value?.callee?.object?.name ?? "")) return false;
  return /^(extend|mergeTests)$/.test(value?.callee?.property?.name ?? value?.callee?.name);
}

export function namesOfTest(statements: Node[]): TestNames {
  const names = new Set(["test", "it", "describe"]);
  const variables = statements.flatMap((each) => (each.declaration ?? each).declarations ?? []);
  for (const { id, init } of variables)
    if (makesTest(init) && !/expect/i.test(id.name)) names.add(id.name);
  for (const { key, value } of variables.flatMap(({ id }) => id.properties ?? []))
    if (names.has(key)) names.add(value.name);
  for (const { imported, local } of statements.flatMap((each) => each.specifiers ?? []))
    if (imported && names.has(imported.name)) names.add(local.name);
  const functions = [
    ...statements.map((each) => each.declaration ?? each),
    ...variables.map(({ id, init }) => ({ ...init, id })),
  ].filter((each) => isFunction(each) && each.id && declaresOnlyTests(each.body, names));
  return { names, wrappers: functions.map(({ id }) => id.name) };
}

/** The nodes from a statement down to each call that may declare a test. */
const pathsIn = memoized(function paths(node: Node): Node[][] {
  const own = isDeclaration(node) && !isBlock(node) ? [[]] : [];
  return [...own, ...childrenOf(node).flatMap(paths)].map((path) => [node, ...path]);
});

function pathTo(statements: Node[], { title, line }: Place, names: Set<string>): Node[] {
  const paths = statements.flatMap(pathsIn);
  const isTitled = (call: Node): boolean => call.arguments[0].value === title;
  const isTest = (call: Node): boolean => names.has(calleeOf(call)[0]);
  const isOnLine = ({ callee }: Node): boolean => callee.line <= line! && line! <= callee.lastLine;
  // A function that declares a test may be given its body by any call.
  const isInFunction = (path: Node[]): boolean =>
    path.some((node, at) => isFunction(node) && path[at - 1]?.type !== "CallExpression");
  const signs = [
    (call: Node) => isOnLine(call) && isTitled(call),
    (call: Node) => isOnLine(call) && isTest(call),
    // The call of a function that wraps `test`.
    (call: Node) => isTitled(call) && !isTest(call),
  ];
  const found = signs.map((fits) => paths.filter((path) => fits(path.at(-1)!)));
  return found.find((each) => each.length === 1 && !isInFunction(each[0]))?.[0] ?? [];
}

function declaresOnlyTests(statement: Node, names: Set<string>): boolean {
  if (statement.type.endsWith("Declaration")) return false;
  const isOfTest = (node: Node): boolean => names.has(calleeOf(node)[0]);
  const outside = walk(statement, (node) => !(isOfTest(node) && isDeclaration(node)));
  const calls = outside.filter(isOfTest);
  return !!calls.length && calls.every(isDeclaration);
}

/** Whether the statement does more than declare tests and hooks, such as filling a table that others read. */
function changesState(statement: Node, names: Set<string>): boolean {
  const isOfTest = (node: Node): boolean => names.has(calleeOf(node)[0]);
  const atLoad = (from: Node): Node[] => walk(from, (node) => !isOfTest(node) || isBlock(node));
  return atLoad(statement).some(
    (node) => node.type === "ExpressionStatement" && !atLoad(node).some(isOfTest),
  );
}

/** The statements around a test, without the other tests. All statements, if the test cannot be located. */
export function surroundings(statements: Node[], place: Place, known: TestNames): Node[] {
  const path = pathTo(statements, place, known.names);
  if (!path.length) return statements;
  const names = new Set([...known.names, ...known.wrappers, calleeOf(path.at(-1)!)[0]]);
  const flatten = (list: Node[]): Node[] =>
    list.flatMap((statement) => {
      if (!path.includes(statement))
        return declaresOnlyTests(statement, names) && !changesState(statement, names)
          ? []
          : [statement];
      const block = path
        .slice(path.indexOf(statement) + 1)
        .find(({ type }) => type === "BlockStatement");
      if (!block) return [statement];
      const shell = JSON.parse(
        JSON.stringify(statement, (_key, value) => (value === block ? null : value)),
      );
      return [{ type: "Shell", shell }, ...flatten(block.body)];
    });
  return flatten(statements);
}

/** Whether the statements may declare a test that Playwright has not listed. `isFiltered`: the list is partial. */
export function mayDeclare(statements: Node[], title: string, isFiltered: boolean): boolean {
  const { names } = namesOfTest(statements);
  const calls = statements.flatMap((node) => walk(node)).filter(isDeclaration);
  const isPartial = isFiltered || calls.some((call) => calleeOf(call).includes("only"));
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const patterns = calls.flatMap((call) => {
    const [first] = call.arguments;
    if (first.type === "StringLiteral") return [literal(first.value)];
    const isTest = names.has(calleeOf(call)[0]) || isFunction(call.arguments.at(-1));
    if (!isPartial || !isTest || isFunction(first)) return [];
    return [first.quasis?.map((part: Node) => literal(part.value.cooked)).join(".*") ?? ".*"];
  });
  const part = `(?:${[...new Set(patterns)].join("|")})`;
  return new RegExp(`^${part}(?: > ${part})*$`, "s").test(title);
}
