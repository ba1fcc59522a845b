/**
 * The approximations that one attempt's pages use. A shared page loads in whichever test comes first, so what the page
 * uses counts for the tests that follow too.
 */

/** By spec for the pages of `beforeAll`, and under "" for the pages of a worker's fixtures. */
const shared = new Map<string, Set<string>>();
const scopes = new WeakMap<object, string>();

export class Approximations {
  private readonly own = new Set<string>();
  private readonly spec: string;
  private readonly openContexts: Iterable<object>;

  constructor(spec: string, openContexts: Iterable<object>) {
    this.spec = spec;
    this.openContexts = openContexts;
  }

  share(context: object, isWorkers: boolean): void {
    scopes.set(context, isWorkers ? "" : this.spec);
  }

  add(name: string): void {
    this.own.add(name);
    for (const context of this.openContexts) {
      const scope = scopes.get(context);
      if (scope !== undefined)
        shared.set(scope, (shared.get(scope) ?? new Set<string>()).add(name));
    }
  }

  all(): string[] {
    const inherited = ["", this.spec].flatMap((scope) => [...(shared.get(scope) ?? [])]);
    return [...new Set([...this.own, ...inherited])];
  }
}
