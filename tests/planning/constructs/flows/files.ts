import fs from "node:fs";
import path from "node:path";

import { expect } from "@playwright/test";

import type { PageObject } from "../helpers/test_helper";

const CANNED_FILE = "file1.txt";

export async function hasCannedFile(po: PageObject): Promise<boolean> {
  const folder = await po.appManagement.getCurrentAppPath();
  return fs.existsSync(path.join(folder, CANNED_FILE));
}

export async function expectCannedFile(expected: boolean, po: PageObject): Promise<void> {
  expect(await hasCannedFile(po)).toBe(expected);
}
