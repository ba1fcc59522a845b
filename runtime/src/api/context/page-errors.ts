/** A failure often has its cause in the page: an error of the app, or a request that got no answer. */

import { appendToMessage } from "../../base/errors";
import { APP_FRAME } from "../../loader/realm";
import { mapFrames } from "../../loader/source-maps";
import type { Context } from "./context";

const MAX_PROBLEMS = 5;
const MAX_FRAMES = 8;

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
  const unanswered = new Set(contexts.flatMap(({ servers }) => [...servers.unanswered]));
  const shown = [...unanswered].slice(0, MAX_PROBLEMS).join("\n  ");
  if (shown) appendToMessage(first, `These requests got no answer:\n  ${shown}`);
}
