/** Runs before every test file. A file with the cookbook's preamble replaces this mock with its own. */

import { vi } from "vitest";

import type { ElectronMockShared } from "./electron_mock";

const shared: ElectronMockShared = vi.hoisted(() => ({ ipcHandlers: new Map() }));

vi.mock("electron", async () => {
  const { createElectronMock } = await import("./electron_mock");
  return createElectronMock(shared);
});

export const h = shared;
