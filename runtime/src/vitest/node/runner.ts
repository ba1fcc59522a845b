/** Stand-ins for parts of Playwright's runner. */

export { setTimeout as sleep } from "node:timers/promises";

/** Runs a step in place. A failure in it names the step. */
export async function step<T>(title: string, body: () => T | Promise<T>): Promise<T> {
  try {
    return await body();
  } catch (error) {
    if (error instanceof Error) error.message = `${title}: ${error.message}`;
    throw error;
  }
}

/** The text that Playwright's `toMatchSnapshot` compares. Any other kind of value is an error. */
export function snapshotText(value: unknown): string {
  if (typeof value === "string" || Buffer.isBuffer(value)) return value.toString();
  throw new TypeError(`toMatchSnapshot takes a string or a Buffer, not ${typeof value}`);
}
