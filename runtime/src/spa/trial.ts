/** For `migrate doctor` and `init`: loads the app's first page. migrator/profiles/vite/trial.py reads the facts. */

import type { Page, Request, Response } from "@playwright/test";

import { showsSomething } from "./absence";
import type { Context } from "./context";
import { problemsIn } from "./failures";

export interface Facts {
  address: string;
  status: number;
  isBlank: boolean;
  /** Uncaught, or logged as an error boundary does. */
  errors: string[];
  /** Requests of the page's scripts that were not sent, or got no answer. */
  refused: string[];
  /** Those that Vite answered for want of an API. */
  unserved: string[];
  /** Those that got a 5xx status. */
  failed: string[];
  proxies: string[];
}

const PATIENCE = 10_000;
const FAULT = /\b(Type|Reference|Syntax)Error\b|[Nn]ot implemented/;

const isCall = (request: Request): boolean => ["fetch", "xhr"].includes(request.resourceType());

export async function tryFirstPage(context: Context): Promise<Facts> {
  const { app, options, servers } = context;
  const page = context.newPage() as unknown as Page;
  const address = options.baseURL ?? app.origin;
  const [logged, calls, unserved, failed]: string[][] = [[], [], [], []];
  page.on("console", (message) => {
    if (message.type() === "error" && FAULT.test(message.text())) logged.push(message.text());
  });
  page.on("request", (request) => void (isCall(request) && calls.push(request.url())));
  page.on("response", (response: Response) => {
    const isOfVite = !!app.server && new URL(response.url()).origin === app.origin;
    const isFallback = response.status() === 404 || /html/.test(response.headers()["content-type"]);
    if (response.status() >= 400 && response.request().resourceType() === "script")
      logged.push(`The script ${response.url()} has the status ${response.status()}`);
    if (!isCall(response.request())) return;
    if (response.status() >= 500) failed.push(response.url());
    else if (isOfVite && isFallback) unserved.push(response.url());
  });
  const response = await page
    .goto(address)
    .catch((error: Error) => void logged.push(error.message));
  const isBlank = (): boolean => !response || !showsSomething(document.body);
  for (let waited = 0; response && isBlank() && waited < PATIENCE; waited += 100)
    await page.waitForTimeout(100);
  // A page that polls is never idle.
  if (response) await page.waitForLoadState("networkidle", { timeout: 3000 }).catch(() => {});
  return {
    address,
    status: response?.status() ?? 0,
    isBlank: isBlank(),
    errors: [...(await problemsIn([context])), ...logged.map((text) => text.split("\n    at ")[0])],
    refused: [...servers.refused].filter(
      (entry) => entry.includes("(no answer") || calls.some((url) => entry.startsWith(url)),
    ),
    unserved,
    failed,
    proxies: app.proxies ?? [],
  };
}
