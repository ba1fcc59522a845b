/**
 * A digest of the code that one test runs: its body, its hooks, what they use of the spec, and the files that
 * this code imports. Comments, formatting, the spec's other tests and the app do not count.
 */

import { readFileSync } from "node:fs";
import path from "node:path";

import type { FullProject, TestCase } from "@playwright/test/reporter";

import { mayDeclare, namesOfTest, surroundings } from "./declarations";
import { Resolver } from "./resolver";
import {
  digest,
  isFunction,
  memoized,
  namesIn,
  type Node,
  parse,
  specifierOf,
  walk,
} from "./spec-parser";

const SCRIPT = /\.[cm]?[jt]sx?$/;
const TEST_SUPPORT =
  /(?<![a-z])(e2e|tests?|specs?|playwright|mocks?|fakes?|stubs?|fixtures?|support|helpers?)(?![a-z])/;
const SERVER_LIBRARY = /^(node:)?(https?|http2|express|fastify|koa|hono|@nestjs\/core|next|vite)$/;
/** The options of a project that a proof depends on. */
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
  /** Whether the file could not load without its import. */
  isImport: boolean;
  /** Whether the statement matters only to code that names it. */
  isPure: boolean;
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
    isImport: isImport || !!statement.source,
    isPure: !!declares.length && !walk(statement, (node) => !isFunction(node)).some(hasEffect),
  };
});

/** Each imported name is a statement of its own, so that adding or sorting them changes nothing. */
function statementsOf(file: string): Node[] {
  const all = parse(file, readFileSync(file, "utf8")).flatMap((node) =>
    node.type === "ImportDeclaration" && node.specifiers.length
      ? node.specifiers.map((specifier: Node) => ({ ...node, specifiers: [specifier] }))
      : splitRequire(node),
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

/** `const { a, b } = require("c")` as a statement for each name. */
function splitRequire(node: Node): Node[] {
  const [only, ...others] = node.declarations ?? [];
  if (others.length || !only?.id.properties || !only.init || !specifierOf(only.init)) return [node];
  return only.id.properties.map((property: Node) => ({
    ...node,
    declarations: [{ ...only, id: { ...only.id, properties: [property] } }],
  }));
}

function isExport({ type, left }: Node): boolean {
  return (
    type === "AssignmentExpression" &&
    namesIn(walk(left)).some((name) => /^(module|exports)$/.test(name))
  );
}

function isServer(statements: Node[]): boolean {
  const imports = statements.flatMap((statement) => factsOf(statement).imports);
  const serves = (node: Node): boolean =>
    /^(listen|create\w*Server|express|[Ff]astify|Koa|Hono|NestFactory)$/.test(
      node.property?.name ?? node.name ?? "",
    );
  return (
    imports.some((name) => SERVER_LIBRARY.test(name)) &&
    statements.some((statement) => walk(statement).some(serves))
  );
}

export class Fingerprints {
  private readonly configDir: string;
  private readonly testDirs: string[];
  private readonly resolver: Resolver;
  private readonly testNames = memoized((spec: string) => namesOfTest(this.withHelpers(spec)));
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
    const statements = this.isApp(file) ? [] : this.statements(file);
    const facts = statements.map(factsOf);
    const acts = statements.some(
      ({ type, expression }) => type === "ExpressionStatement" && !isExport(expression),
    );
    return {
      digest: digest(facts.map((each) => each.digest)),
      imports: this.importsOf(file, facts),
      acts,
    };
  });

  /** Undefined if a file cannot be found or read. */
  readonly of = memoized(({ test, project, spec, title }: Subject): string | undefined => {
    try {
      const { file, line } = test.location;
      const place = {
        title: test.title,
        line: String(this.resolved(spec)(file)) === spec ? line : undefined,
      };
      const own = surroundings(this.statements(spec), place, this.testNames(spec));
      const kept = this.reachable(spec, own);
      const declaring = place.line ? [] : (this.resolved(spec)(file) ?? []);
      const helpers = this.closure([...this.importsOf(spec, kept), ...declaring]).map(
        (each) => `${path.basename(each)} ${this.helper(each).digest}`,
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

  constructor(configDir: string, testDirs: string[]) {
    this.configDir = configDir;
    this.testDirs = testDirs.filter((folder) => path.relative(folder, configDir).startsWith(".."));
    this.resolver = new Resolver(configDir);
  }

  /** Whether a spec may declare a test that Playwright has not listed. */
  mayDeclare(spec: string, title: string, isFiltered: boolean): boolean {
    try {
      return mayDeclare(this.withHelpers(spec), title, isFiltered);
    } catch {
      return true;
    }
  }

  /** A fixture may import the app's server to start it. A server among the tests' files is their helper. */
  private isApp(file: string): boolean {
    const isSupport = TEST_SUPPORT.test(path.relative(this.configDir, file));
    const isAmongTests = this.testDirs.some((folder) => file.startsWith(folder + path.sep));
    // Searches the text, since the parser drops imports of types.
    const drivesPages = /playwright|\.(goto|locator|getBy\w+)\(/.test(readFileSync(file, "utf8"));
    return !isSupport && !isAmongTests && !drivesPages && isServer(this.statements(file));
  }

  private withHelpers(spec: string): Node[] {
    const files = this.closure([spec]).filter((file) => SCRIPT.test(file));
    return files.reverse().flatMap(this.statements);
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
    return facts.flatMap(({ imports, isImport }) =>
      imports.flatMap((name) => {
        const found = this.resolved(file)(name);
        // Playwright resolved this import and we cannot, so a change to the file would go unseen.
        if (found === undefined && isImport) throw new Error(`Cannot find ${name}`);
        return found ?? [];
      }),
    );
  }

  private closure(files: string[]): string[] {
    const found = new Set(files);
    for (const file of found) for (const next of this.helper(file).imports) found.add(next);
    return [...found];
  }
}
