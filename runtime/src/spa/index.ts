/** The glue for a single-page app. A migrated test imports it first, and gets Playwright's fixtures from it. */

import { inject } from "vitest";

import { configure, type Fixtures, guarded, type TestInfo } from "../page/index";
import { distrustBlankPages } from "./absence";
import { Context, type ContextOptions } from "./context";
import { timeTest } from "./test-time";

export { migratedFrom } from "../page/index";

type Use = (value?: unknown) => Promise<void>;

const settings = inject("migrateSettings");
if (!settings)
  throw new Error(
    "Migrated tests run with the vitest config that `migrate init` wrote: pass it with --config.",
  );
const { playwright } = inject("migrateApp");
// Contexts that a test opens through `browser` start from that test's options, as in Playwright.
let testOptions: ContextOptions | undefined;

function openContext(options: ContextOptions): Promise<Context> {
  return Context.open(options, settings, inject("migrateApp"));
}

/** A failure is often a request that a browser would have sent to a real server. */
function explainFailure({ refused }: Context, { errors: [error] }: TestInfo): void {
  if (!error || !refused.size) return;
  const note = `\n\nThese requests matched no route and were not sent (see \`backends\` in migrate.toml):\n  ${[...refused].join("\n  ")}`;
  Object.defineProperty(error, "message", {
    value: error.message + note,
    configurable: true,
    writable: true,
  });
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
  testOptions = useOptions;
  timeTest(info);
  await use();
  timeTest(undefined);
  testOptions = undefined;
}

const fixtures: Fixtures = {
  migratedTest: [migratedTest, { auto: true }],
  browser: [browser, { scope: "worker" }],
  async context({ useOptions }, use, info) {
    const context = await openContext({ ...useOptions.contextOptions, ...useOptions });
    await use(context.api);
    explainFailure(context, info);
    await context.close();
  },
  page: async ({ context }, use) => use(await context.newPage()),
};

distrustBlankPages();
configure({ rootDir: settings.root, ...playwright, fixtures });
