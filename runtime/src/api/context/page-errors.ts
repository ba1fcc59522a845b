/** Adds likely causes to a test's failure: the app's errors and failed requests. */

import { appendToMessage } from "../../base/errors";
import { currentRun } from "../../base/current-run";
import type { Navigation } from "../../loader/navigation";
import { activate, APP_FRAME } from "../../loader/realm";
import { mapFrames } from "../../loader/source-maps";
import { pageExcerpt } from "../page-excerpt";
import { MASK } from "../injected-script";
import { queryAll } from "../query";
import { truncated } from "../truncation";
import type { Context } from "./context";
import type { Tab } from "./tab";

const MAX_PROBLEMS = 5;
const MAX_FRAMES = 8;
const EXCERPT_LINES = 12;

/** The app's stack frames, source-mapped, and reworded so that no reporter mistakes them for the test's. */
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

function listed(title: string, items: string[]): string {
  const more = items.length > MAX_PROBLEMS ? [`and ${items.length - MAX_PROBLEMS} more`] : [];
  return items.length ? [title, ...items.slice(0, MAX_PROBLEMS), ...more].join("\n  ") : "";
}

/** The aria snapshot around a selector's target, in the innermost frame that it reaches. Passwords are left out. */
function treeOf(frame: Navigation, [selector = "", ...inner]: string[]): string {
  const window = frame.documentIfAny?.window;
  if (!window?.document?.body) return "";
  const restore = activate(window);
  try {
    const [element] = inner.length ? queryAll(selector) : [];
    const child = frame.frames.list.find((each) => each.element === element);
    const within = child && treeOf(child, inner);
    if (within) return within;
    let lines = pageExcerpt(selector, EXCERPT_LINES);
    for (const { value } of queryAll("input[type=password]") as HTMLInputElement[])
      if (value) lines = lines.replaceAll(value, MASK);
    const shown = (lines || "(blank)").replace(/.+/g, (line) => `  ${truncated(line, 160)}`);
    return `The ${frame.parent ? "frame" : "page"} at ${frame.url}:\n${shown}`;
  } catch {
    return "";
  } finally {
    restore();
  }
}

/** A tab's pending requests, and the part of its page around the last selector used. */
export function excerptOf({ navigation, frames }: Tab): string {
  const pending = frames.flatMap((frame) => frame.navigation.network.pending);
  const steps = (currentRun()?.lastSelector ?? "").split(/ >> internal:control=[\w-]+(?: >> )?/);
  return [listed("Requests still pending:", pending), treeOf(navigation, steps)]
    .filter(Boolean)
    .join("\n\n");
}

export async function explainFailure(contexts: Context[], errors: Error[]): Promise<void> {
  for (const error of errors.filter(({ stack = "" }) => APP_FRAME.test(stack))) {
    const { stack = "" } = error;
    // Drop the app's frames: a reporter would try to open each URL as a file.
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
  // List aborted requests last: the page cancelled them itself, so they explain the least.
  failed.sort((a, b) => Number(a.endsWith("ABORTED")) - Number(b.endsWith("ABORTED")));
  const cookies = contexts.flatMap((context) => [...context.cookies.refusals]);
  const excerpt = contexts
    .flatMap(({ excerpt, tabs }) => excerpt || [...tabs].map(excerptOf))
    .find(Boolean);
  for (const text of [listed("Failed requests:", failed), listed("Cookies:", cookies), excerpt])
    if (text) appendToMessage(first, text);
}
