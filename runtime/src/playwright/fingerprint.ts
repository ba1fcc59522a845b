/**
 * A digest of the code that one test runs: itself, its hooks, what they use of their spec, and the files that
 * this imports. Comments, formatting, the spec's other tests and the app are no part of it.
 */

import { readFileSync } from "node:fs";

import type { FullProject, TestCase } from "@playwright/test/reporter";

import { Resolver } from "./resolver";
import {
  calleeOf,
  childrenOf,
  digest,
  isFunction,
  namesIn,
  type Node,
  parse,
  specifierOf,
  walk,
} from "./syntax";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_NAME = /^(test|it|describe|setup|teardown)$|Test$/;
const DECLARING_MEMBER = /^(only|skip|fixme|fail|describe|serial|parallel)$/;
const SERVER_LIBRARY = /^(node:)?(https?|http2|express|fastify|koa|hono|@nestjs\/core|next|vite)$/;
/** The options of a project that a proof holds for. */
const DEVICE = [
  "viewport",
  "isMobile",
  "hasTouch",
  "colorScheme",
  "reducedMotion",
  "locale",
] as const;

interface Subject {
  test: TestCase;
  project: FullProject;
  spec: string;
  title: string;
}

/** What is known of a statement, apart from any test. */
interface Facts {
  digest: string;
  uses: string[];
  declares: string[];
  imports: string[];
  /** Whether it matters only to code that names it. */
  isPure: boolean;
}

function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as Value;
}

/** `name("title", ..., body)`, which declares a test or a block. */
function isDeclaration(node: Node, isName = (name: string) => TEST_NAME.test(name)): boolean {
  const [name, ...members] = calleeOf(node);
  if (!name || !isName(name) || !members.every((member) => DECLARING_MEMBER.test(member)))
    return false;
  const [first, last] = [node.arguments[0], node.arguments.at(-1)];
  return first !== last && !isFunction(first) && (isFunction(last) || !members.length);
}

function hasEffect(node: Node): boolean {
  const isWork = /^(Call|New|Await|Assignment|Update|TaggedTemplate)Expression$/.test(node.type);
  return isWork && specifierOf(node) === undefined;
}

const factsOf = memoized((statement: Node): Facts => {
  const inner = statement.declaration ?? statement;
  const isImport = statement.type === "ImportDeclaration";
  const targets = isImport
    ? statement.specifiers.map(({ local }: Node) => local)
    : (inner.declarations ?? [inner]).flatMap(({ id }: Node) => id ?? []);
  const declares = namesIn(targets.flatMap((target: Node) => walk(target)));
  const nodes = walk(statement);
  return {
    digest: digest(statement),
    uses: isImport ? [] : namesIn(nodes),
    declares,
    imports: nodes.flatMap((node) => specifierOf(node) ?? []),
    isPure: !!declares.length && !walk(statement, (node) => !isFunction(node)).some(hasEffect),
  };
});

/** Each imported name is a statement of its own, so that adding or sorting them changes nothing. */
function statementsOf(file: string): Node[] {
  const all = parse(file, readFileSync(file, "utf8")).flatMap((node) =>
    node.type === "ImportDeclaration" && node.specifiers.length
      ? node.specifiers.map((specifier: Node) => ({ ...node, specifiers: [specifier] }))
      : [node],
  );
  const used = new Set(all.flatMap((node) => factsOf(node).uses));
  const imports = all.filter(
    ({ type, specifiers }) => type === "ImportDeclaration" && specifiers.length,
  );
  // The compiler drops an import that only types use.
  const live = imports.filter((node) => used.has(factsOf(node).declares[0]));
  live.sort((a, b) => (factsOf(a).digest < factsOf(b).digest ? -1 : 1));
  return [...live, ...all.filter((node) => !imports.includes(node))];
}

/** A fixture may import the app's server to start it. */
function isServer(statements: Node[]): boolean {
  const facts = statements.map(factsOf);
  const imports = facts.flatMap((each) => each.imports);
  const isTestCode =
    imports.some((name) => name.includes("playwright")) ||
    facts.some(({ uses }) => uses.includes("page") || uses.includes("expect"));
  const serves = (node: Node): boolean =>
    /^(listen|create\w*Server|express|[Ff]astify|Koa|Hono|NestFactory)$/.test(
      node.property?.name ?? node.name ?? "",
    );
  return (
    !isTestCode &&
    imports.some((name) => SERVER_LIBRARY.test(name)) &&
    statements.some((statement) => walk(statement).some(serves))
  );
}

const spans = (node: Node, line: number): boolean => node.line <= line && line <= node.lastLine;

/** The nodes from a statement down to each declaration that starts on a line. */
function pathsTo(node: Node, line: number): Node[][] {
  if (!spans(node, line)) return [];
  const isOwn = isDeclaration(node, () => true) && spans(node.callee, line);
  const inner = childrenOf(node).flatMap((child) => pathsTo(child, line));
  return (inner.length || !isOwn ? inner : [[]]).map((path) => [node, ...path]);
}

const declaresOnlyTests = memoized((testName: string) => {
  const isName = (name: string): boolean => name === testName || TEST_NAME.test(name);
  return memoized((statement: Node): boolean => {
    const outside = walk(statement, (node) => !isDeclaration(node, isName));
    const calls = outside.filter((node) => isName(calleeOf(node)[0] ?? ""));
    return (
      !factsOf(statement).declares.length &&
      !!calls.length &&
      calls.every((call) => isDeclaration(call, isName))
    );
  });
});

/** The statements around the test at a line, less the other tests. All of them, if it cannot be told apart. */
function surroundings(statements: Node[], line: number): Node[] {
  const paths = statements.flatMap((statement) => pathsTo(statement, line));
  const [path] = paths;
  // A function that declares a test may be given its body by any call.
  const isNamed = (node: Node, at: number): boolean =>
    isFunction(node) && path[at - 1]?.type !== "CallExpression";
  if (paths.length !== 1 || path.some(isNamed)) return statements;
  const isOther = declaresOnlyTests(calleeOf(path.at(-1)!)[0]);
  const flatten = (list: Node[]): Node[] =>
    list.flatMap((statement) => {
      if (!path.includes(statement)) return isOther(statement) ? [] : [statement];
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

export class Fingerprints {
  private readonly resolver: Resolver;
  private readonly statements = memoized(statementsOf);
  private readonly resolved = memoized((file: string) =>
    memoized((specifier: string) => this.resolver.resolve(file, specifier)),
  );

  /** One imported file: its digest, what it imports, and whether loading it does anything. */
  private readonly helper = memoized((file: string) => {
    if (!SCRIPT.test(file)) {
      const text = readFileSync(file, "utf8").replace(/^\ufeff|\r/g, "");
      return {
        digest: digest(file.endsWith(".json") ? JSON.parse(text) : text),
        imports: [],
        acts: false,
      };
    }
    const statements = isServer(this.statements(file)) ? [] : this.statements(file);
    const facts = statements.map(factsOf);
    const acts = statements.some(
      ({ type, expression }) =>
        type === "ExpressionStatement" && expression.type !== "AssignmentExpression",
    );
    return {
      digest: digest(facts.map((each) => each.digest)),
      imports: this.importsOf(file, facts),
      acts,
    };
  });

  /** Undefined if a file cannot be read. */
  readonly of = memoized(({ test, project, spec, title }: Subject): string | undefined => {
    try {
      const { file, line } = test.location;
      const all = this.statements(spec);
      const isInSpec = this.resolved(spec)(file) === spec;
      const kept = this.reachable(spec, isInSpec ? surroundings(all, line) : all);
      const helpers = this.closure(this.importsOf(spec, kept)).map(
        (each) => this.helper(each).digest,
      );
      const device = DEVICE.map((name) => Reflect.get(project.use, name));
      return digest(
        title,
        device,
        kept.map((each) => each.digest),
        helpers.sort(),
      );
    } catch {
      return undefined;
    }
  });

  constructor(configDir: string) {
    this.resolver = new Resolver(configDir);
  }

  /** Whether a spec may declare a test that Playwright has not listed. `isFiltered`: it has not listed them all. */
  mayDeclare(spec: string, title: string, isFiltered: boolean): boolean {
    try {
      const files = this.closure([spec]).filter((file) => SCRIPT.test(file));
      const calls = files.flatMap(this.statements).flatMap((node) => walk(node));
      const declarations = calls.filter((node) => isDeclaration(node, () => true));
      const isPartial = isFiltered || calls.some((node) => calleeOf(node).includes("only"));
      const patterns = declarations.flatMap((call) => {
        const [{ type, value, quasis }] = call.arguments;
        const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
        if (type === "StringLiteral") return [literal(value)];
        if (!isPartial || !isDeclaration(call)) return [];
        return [quasis?.map((part: Node) => literal(part.value.cooked)).join(".*") ?? ".*"];
      });
      const part = `(?:${[...new Set(patterns)].join("|")})`;
      return new RegExp(`^${part}(?: > ${part})*$`, "s").test(title);
    } catch {
      return true;
    }
  }

  /** Leaves out the declarations that nothing here uses. */
  private reachable(spec: string, statements: Node[]): Facts[] {
    const all = statements.map(factsOf);
    const acts = (facts: Facts): boolean =>
      this.closure(this.importsOf(spec, [facts])).some((file) => this.helper(file).acts);
    const kept = new Set(all.filter((facts) => !facts.isPure || acts(facts)));
    const declaring = new Map<string, Facts[]>();
    for (const facts of all)
      for (const name of facts.declares)
        declaring.set(name, [...(declaring.get(name) ?? []), facts]);
    for (const { uses } of kept)
      for (const name of uses) for (const facts of declaring.get(name) ?? []) kept.add(facts);
    return all.filter((facts) => kept.has(facts));
  }

  private importsOf(file: string, facts: Facts[]): string[] {
    return facts.flatMap(({ imports }) =>
      imports.flatMap((name) => this.resolved(file)(name) ?? []),
    );
  }

  private closure(files: string[]): string[] {
    const found = new Set(files);
    for (const file of found) for (const next of this.helper(file).imports) found.add(next);
    return [...found];
  }
}
