/** A failure often has its cause in the page: an error of the app, or a request that failed. */

import { appendToMessage } from "../../base/errors";
import { currentRun } from "../../base/running";
import { activate, APP_FRAME } from "../../loader/realm";
import { mapFrames } from "../../loader/source-maps";
import { pageExcerpt } from "../page-excerpt";
import { MASK } from "../injected-script";
import type { Context } from "./context";
import type { Tab } from "./tab";

const MAX_PROBLEMS = 5;
const MAX_FRAMES = 8;
const EXCERPT_LINES = 12;

/** The app's frames in a stack, source-mapped. They are worded so that no reporter takes them for the test's. */
async function appFrames(stack: string): Promise<string> {
  const frames = stack.split("\n").filter((line) => APP_FRAME.test(line));
  const mapped = await mapFrames(frames.slice(0, MAX_FRAMES).join("\n"));
  return mapped.replace(/^ +at /gm, "    in ");
}

async function describe(problem: string): Promise<string> {
  return `${problem.replace(/\n +at .*/s, "")}\n${await appFrames(problem)}`.trimEnd();
}

function problemsIn(contexts: Context[]): Promise<string[]> {
  const problems = [...new Set(contexts.flatMap((context) => context.problems))];
  return Promise.all(problems.slice(0, MAX_PROBLEMS).map(describe));
}

/** The part of the page around what the test looked for last. Passwords are left out. */
export function excerptOf({ navigation: { documentIfAny: document, url } }: Tab): string {
  if (!document?.window.document?.body) return "";
  const [selector = ""] = (currentRun()?.lastSelector ?? "").split(" >> internal:control=");
  const restore = activate(document.window);
  try {
    const passwords =
      document.window.document.querySelectorAll<HTMLInputElement>("input[type=password]");
    let lines = pageExcerpt(selector, EXCERPT_LINES);
    for (const { value } of passwords) if (value) lines = lines.replaceAll(value, MASK);
    return `The page at ${url}:\n${(lines || "(blank)").replace(/^(.{0,160}).*/gm, "  $1")}`;
  } catch {
    return "";
  } finally {
    restore();
  }
}

export async function explainFailure(contexts: Context[], errors: Error[]): Promise<void> {
  for (const error of errors.filter(({ stack = "" }) => APP_FRAME.test(stack))) {
    const { stack = "" } = error;
    // A reporter would look for a file at each address.
    error.stack = stack
      .split("\n")
      .filter((line) => !APP_FRAME.test(line))
      .join("\n");
    appendToMessage(error, `Thrown in the page:\n${await appFrames(stack)}`);
  }
  const [first] = errors;
  if (!first) return;
  const described = await problemsIn(contexts);
  if (described.length) appendToMessage(first, `Errors in the page:\n${described.join("\n")}`);
  const failed = [...new Set(contexts.flatMap(({ servers }) => [...servers.failed]))];
  // A request that the page itself has cancelled says the least.
  failed.sort((a, b) => Number(a.endsWith("ABORTED")) - Number(b.endsWith("ABORTED")));
  const more = failed.length > MAX_PROBLEMS ? [`and ${failed.length - MAX_PROBLEMS} more`] : [];
  if (failed.length)
    appendToMessage(
      first,
      ["Failed requests:", ...failed.slice(0, MAX_PROBLEMS), ...more].join("\n  "),
    );
  const excerpt = contexts
    .flatMap(({ excerpt, tabs }) => excerpt || [...tabs].map(excerptOf))
    .find(Boolean);
  if (excerpt) appendToMessage(first, excerpt);
}
