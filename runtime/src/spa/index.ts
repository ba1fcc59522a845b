/** The glue for a single-page app. A migrated test imports it first, and gets Playwright's fixtures from it. */

import { inject } from "vitest";

import { configure, type Fixtures, guarded, request, type TestInfo } from "../page/index";
import { optimiseOnlyHotCode } from "../page/tiering";
import { distrustBlankPages } from "./absence";
import { loadEmulator } from "./browser/emulator";
import { forgetSourcesOfClosedPages } from "./browser/source-maps";
import { untilBuilt } from "./build/built";
import { Context, type ContextOptions } from "./context";
import { explainFailure } from "./failures";
import { runsIn, takenProjects } from "./projects";
import { timeTest } from "./test-time";

export { migratedFrom } from "../page/index";

type Use = (value?: unknown) => Promise<void>;

const settings = inject("migrateSettings");
if (!settings)
  throw new Error(
    "Migrated tests run with the vitest config that `migrate init` wrote: pass it with --config.",
  );
const { playwright, failedSetUp } = inject("migrateApp");
const projects = takenProjects(inject("migrateApp"), settings);
// Contexts that a test opens through `browser` start from that test's options, as in Playwright.
let testOptions: ContextOptions | undefined;

/** The contexts that the running test has opened. */
let inUse: Context[] = [];

async function openContext(options: ContextOptions): Promise<Context> {
  const context = await Context.open(options, settings, inject("migrateApp"));
  inUse.push(context);
  return context;
}

async function newRequestContext(options: object = {}): Promise<object> {
  const context = await openContext({
    ...(testOptions ?? playwright.use),
    ...options,
    forRequests: options,
  });
  return context.requestApi;
}

async function browser({ browserName }: { browserName: string }, use: Use): Promise<void> {
  const opened: Context[] = [];
  const open = async (options?: ContextOptions): Promise<Context> => {
    const context = await openContext({ ...(testOptions ?? playwright.use), ...options });
    opened.push(context);
    return context;
  };
  await use(
    guarded("browser", {
      newContext: async (options?: ContextOptions) => (await open(options)).api,
      newPage: async (options?: ContextOptions) => (await open(options)).newPage(),
      browserType: () => guarded("browserType", { name: () => browserName }),
    }),
  );
  for (const context of opened) await context.close();
}

async function migratedTest(
  { useOptions }: { useOptions: ContextOptions },
  use: Use,
  info: TestInfo,
): Promise<void> {
  if (failedSetUp) throw new Error(failedSetUp);
  testOptions = useOptions;
  timeTest(info);
  await use();
  await explainFailure(inUse, info.errors as Error[]);
  inUse = [];
  forgetSourcesOfClosedPages();
  timeTest(undefined);
  testOptions = undefined;
}

const fixtures: Fixtures = {
  migratedTest: [migratedTest, { auto: true }],
  browser: [browser, { scope: "worker" }],
  async context({ useOptions }, use) {
    const context = await openContext(useOptions);
    await use(context.api);
    await context.close();
  },
  async request({ useOptions }, use) {
    const context = await openContext(useOptions);
    await use(context.requestApi);
    await context.close();
  },
  // oxlint-disable-next-line no-empty-pattern
  playwright: [
    async ({}: object, use: Use) => use(guarded("playwright", { request })),
    { scope: "worker" },
  ],
  page: async ({ context }, use) => use(await context.newPage()),
};

optimiseOnlyHotCode();
distrustBlankPages();
configure({
  rootDir: settings.root,
  ...playwright,
  fixtures,
  newRequestContext,
  selects: (spec, words) =>
    projects.length < 2 || runsIn(playwright.projectName, projects, spec, words),
});
// Ahead of the first test, whose timeout should cover neither.
if (!failedSetUp)
  await Promise.all([untilBuilt(inject("migrateApp")), loadEmulator(settings.environment)]);
