/** Playwright's fixtures: set up on demand, in dependency order, and torn down in reverse. */

import { unsupported } from "../base/errors";
import { config } from "./config";
import { timeSlot } from "./deadline";
import type { TestInfo } from "./test-info";

// oxlint-disable-next-line typescript/no-explicit-any
export type FixtureValues = Record<string, any>;
export type FixtureFunction = (
  fixtures: FixtureValues,
  use: (value?: unknown) => Promise<void>,
  info: TestInfo,
) => unknown;
/** Each is a function or a value, alone or paired with its settings. */
export type Fixtures = Record<
  string,
  FixtureFunction | object | string | number | boolean | null | undefined
>;

interface Settings {
  auto?: boolean;
  option?: boolean;
  scope?: "test" | "worker";
  timeout?: number;
}

interface Definition extends Settings {
  name: string;
  body: unknown;
  /** The definition that this one replaces, and may depend on. */
  previous?: Definition;
}

/** Defaults for the options that `contextOptions` does not set. */
const CONTEXT_DEFAULTS = {
  viewport: { width: 1280, height: 720 },
  locale: "en-US",
  colorScheme: "light",
  isMobile: false,
  hasTouch: false,
  storageState: undefined,
  extraHTTPHeaders: undefined,
  httpCredentials: undefined,
  ignoreHTTPSErrors: undefined,
  javaScriptEnabled: undefined,
  offline: undefined,
  permissions: undefined,
  timezoneId: undefined,
  userAgent: undefined,
};
const OPTION_DEFAULTS: Fixtures = {
  baseURL: undefined,
  testIdAttribute: "data-testid",
  actionTimeout: 0,
  navigationTimeout: 0,
  contextOptions: {},
};
for (const [name, standard] of Object.entries(CONTEXT_DEFAULTS))
  OPTION_DEFAULTS[name] = ({ contextOptions }, use) =>
    use(contextOptions[name] === undefined ? standard : contextOptions[name]);
const WORKER_OPTION_DEFAULTS = { browserName: "chromium", headless: true };

/** The names that a function destructures from its first parameter. */
function dependenciesOf(fn: object): string[] {
  const source = Function.prototype.toString.call(fn).replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  const parameters = /^[^(=]*\(\s*([\s\S]*)/.exec(source)?.[1] ?? source;
  if (parameters.startsWith(")")) return [];
  if (!parameters.startsWith("{")) {
    throw new Error(
      `First argument must use the object destructuring pattern: ${source.slice(0, 60)}`,
    );
  }
  let pattern = parameters.slice(1);
  while (/^[^}]*\{/.test(pattern)) pattern = pattern.replace(/\{[^{}]*\}/, "");
  const names = pattern.slice(0, pattern.indexOf("}")).split(",");
  return names.map((name) => name.split(/[:=]/)[0].trim()).filter(Boolean);
}

function split(entry: unknown): [body: unknown, settings: Settings] {
  const settings: unknown = Array.isArray(entry) && entry[1];
  const isPair =
    typeof settings === "object" &&
    settings !== null &&
    ["scope", "auto", "option", "timeout", "box", "title"].some((key) => key in settings);
  return isPair ? (entry as [unknown, Settings]) : [entry, {}];
}

function asOptions(values: object, scope: Settings["scope"]): Fixtures {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, [value, { option: true, scope }]]),
  );
}

/** `extensions` come from `test.extend`, `uses` from `test.use`, each outermost first. */
function define(extensions: Fixtures[], uses: Fixtures[]): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  const add = (name: string, entry: unknown): void => {
    const [body, settings] = split(entry);
    const previous = definitions.get(name);
    // Redefining a fixture with new settings drops the inherited timeout.
    const timeout = Object.is(body, entry) ? previous?.timeout : settings.timeout;
    definitions.set(name, { ...previous, ...settings, timeout, name, body, previous });
    if (settings.option && config.use[name] !== undefined) add(name, config.use[name]);
  };
  const builtIn: Fixtures[] = [
    asOptions({ ...config.use, ...OPTION_DEFAULTS }, "test"),
    asOptions(WORKER_OPTION_DEFAULTS, "worker"),
    { context: ({ page }, use) => use(page.context()) },
    config.fixtures,
  ];
  for (const layer of [...builtIn, ...extensions, config.overrides]) {
    for (const [name, entry] of Object.entries(layer)) add(name, entry);
  }
  const configured = new Map(definitions);
  for (const [name, entry] of uses.flatMap((layer) => Object.entries(layer))) {
    if (!definitions.has(name)) add(name, [split(entry)[0], { option: true }]);
    // An undefined value goes back to what the configuration says.
    else add(name, entry === undefined ? configured.get(name)?.body : entry);
  }
  return definitions;
}

interface Instance {
  body: unknown;
  inputs: unknown[];
  value: unknown;
  tearDown(info: TestInfo): Promise<unknown>;
}

/** The fixtures that are alive in one scope: a test, or a file, which stands for a worker. */
export class Scope {
  readonly instances: Instance[] = [];
}

export class FixtureRunner {
  readonly testScope = new Scope();
  private readonly workerScope: Scope;
  private readonly info: TestInfo;
  private readonly definitions: Map<string, Definition>;
  private readonly values = new Map<Definition, unknown>();

  constructor(extensions: Fixtures[], uses: Fixtures[], workerScope: Scope, info: TestInfo) {
    this.definitions = define(extensions, uses);
    this.workerScope = workerScope;
    this.info = info;
  }

  async setUpAutomatic(scope: "test" | "worker"): Promise<void> {
    for (const definition of this.definitions.values()) {
      if (definition.auto && (definition.scope ?? "test") === scope)
        await this.valueFor(definition, []);
    }
  }

  /** Calls a test or a hook with the fixtures that it names. */
  async call(fn: (fixtures: FixtureValues, info: TestInfo) => unknown): Promise<unknown> {
    return fn(await this.resolve(dependenciesOf(fn), []), this.info);
  }

  private async resolve(names: string[], dependents: Definition[]): Promise<FixtureValues> {
    const dependent = dependents.at(-1);
    const values: FixtureValues = {};
    for (const name of names) {
      if (name === "useOptions") {
        const options = [...this.definitions.values()].filter(
          (d) => d.option && !dependents.includes(d),
        );
        const all = await this.resolve(
          options.map((option) => option.name),
          dependents,
        );
        const given = Object.entries(all).filter(([, value]) => value !== undefined);
        values[name] = { ...all.contextOptions, ...Object.fromEntries(given) };
        continue;
      }
      const definition = name === dependent?.name ? dependent.previous : this.definitions.get(name);
      values[name] = await this.valueFor(
        definition ?? unsupported(`The fixture "${name}"`),
        dependents,
      );
    }
    return values;
  }

  private async valueFor(definition: Definition, dependents: Definition[]): Promise<unknown> {
    const { body } = definition;
    if (typeof body !== "function") return body;
    if (this.values.has(definition)) return this.values.get(definition);
    const path = [...dependents, definition];
    if (dependents.includes(definition)) {
      throw new Error(
        `Fixtures ${path.map(({ name }) => `"${name}"`).join(" -> ")} form a dependency cycle`,
      );
    }
    const fixtures = await this.resolve(dependenciesOf(body), path);
    const inputs = Object.values(fixtures);
    const scope = definition.scope === "worker" ? this.workerScope : this.testScope;
    let instance = this.workerScope.instances.find(
      (other) =>
        other.body === body && other.inputs.every((input, index) => input === inputs[index]),
    );
    if (!instance) {
      instance = { body, inputs, ...(await this.startInTime(definition, fixtures)) };
      scope.instances.push(instance);
    }
    this.values.set(definition, instance.value);
    return instance.value;
  }

  /** A worker fixture, or one with a `timeout`, has that long to set up and tear down, apart from the test. */
  private async startInTime(
    definition: Definition,
    fixtures: FixtureValues,
  ): Promise<Pick<Instance, "value" | "tearDown">> {
    const { name, scope, timeout = scope === "worker" ? config.timeout : undefined } = definition;
    if (timeout === undefined) return this.start(definition, fixtures);
    const slot = timeSlot(timeout, `Fixture "${name}"`);
    const timed = <T>({ deadline }: TestInfo, work: () => Promise<T>): Promise<T> =>
      deadline ? deadline.lend(slot, work) : work();
    const { value, tearDown } = await timed(this.info, () => this.start(definition, fixtures));
    return { value, tearDown: (info) => timed(info, () => tearDown(info)) };
  }

  private start(
    { name, body }: Definition,
    fixtures: FixtureValues,
  ): Promise<Pick<Instance, "value" | "tearDown">> {
    return new Promise((resolve, reject) => {
      const use = (value?: unknown): Promise<void> =>
        new Promise((release) => resolve({ value, tearDown: () => (release(), finished) }));
      const finished = (async () => (body as FixtureFunction)(fixtures, use, this.info))();
      finished.then(() => reject(new Error(`use() was not called in fixture "${name}"`)), reject);
    });
  }
}
