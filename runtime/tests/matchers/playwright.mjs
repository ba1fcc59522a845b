/** Prints the verdicts of Playwright's own `expect`, which cannot be loaded next to vitest's. */

import { expect } from "@playwright/test";
import { verdicts } from "./claims.mjs";

console.log(JSON.stringify(await verdicts(expect)));
