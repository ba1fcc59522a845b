/** What a spare worker does until the runner takes it. */

import type { Page } from "@playwright/test";

import { Context } from "../api/context/context";
import { serveWebApps } from "../api/supported-api";
import { type Message, type Orders, OURS } from "./protocol";

/** Loads and compiles what any page needs. */
async function openSamplePage(): Promise<void> {
  serveWebApps();
  const nothing = (): void => {};
  const owner = { browser: {}, outputPath: String, used: nothing, closed: nothing };
  const context = await Context.open({}, { ...owner, isInFixture: () => false });
  const page = context.newPage() as unknown as Page;
  await page.setContent("<style>button { color: red }</style><input><button>Save</button>");
  await page.getByRole("textbox").fill("text");
  await page.getByRole("button", { name: "Save" }).click();
  await context.close();
}

/** Playwright's own messages wait for the sample page, so that no test runs beside it. */
export function warmUpWhenAsked(): void {
  const emit = process.emit.bind(process) as (event: string, ...args: unknown[]) => boolean;
  let warming: Promise<unknown> | undefined;
  const receive = (message: Message): void => {
    const { warmsUp, variables = {} }: Orders = message?.method === OURS ? message.params : {};
    for (const [name, value] of Object.entries(variables))
      if (value === null) delete process.env[name];
      else process.env[name] = value;
    if (warmsUp)
      warming = openSamplePage()
        .catch(() => {})
        .finally(() => (warming = undefined));
    else emit("message", message);
  };
  process.emit = ((event: string, ...args: unknown[]): boolean => {
    if (event !== "message") return emit(event, ...args);
    if (warming) void warming.then(() => receive(args[0] as Message));
    else receive(args[0] as Message);
    return true;
  }) as typeof process.emit;
}
