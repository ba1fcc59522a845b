// @vitest-environment node
import fs from "node:fs";

import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";

import { createIpcRenderer, httpTransport } from "@/bridge/ipc_renderer";
import { listen } from "@/bridge/loopback_server";
import type { UserSettings } from "@/lib/schemas";

import { preflight, resetTarget } from "../../../e2e-tests/support/contract";
import { startManagedTarget, type ManagedTarget } from "../../../e2e-tests/support/managed_target";

let target: ManagedTarget;
let userDataDir: string;

beforeAll(async () => {
  target = await startManagedTarget();
}, 60_000);

beforeEach(async () => {
  ({ userDataDir } = await resetTarget(target.url));
});

afterAll(() => target.stop());

it("accepts the seeded target", async () => {
  await expect(preflight(target.url)).resolves.toBeUndefined();
});

it.each<[Partial<UserSettings>, string]>([
  [{ workspaceName: "My apps" }, 'does not show "E2E Contract Ready"'],
  [{ selectedModel: { provider: "custom", name: "large" } }, "its model is custom/large"],
])("refuses a target with %j", async (settings, reason) => {
  await createIpcRenderer(httpTransport(target.url)).invoke("set-user-settings", settings);
  await expect(preflight(target.url)).rejects.toThrow(reason);
});

it("refuses a server that is not the app", async () => {
  const other = await listen(0, async (_request, response) => void response.end("<html>\n"));
  await expect(preflight(other.url)).rejects.toThrow("it gave no settings");
  await other.close();
});

it("answers no other site's page", async () => {
  const request = { method: "POST", body: "{}", headers: { origin: "http://127.0.0.1:1" } };
  expect((await fetch(`${target.url}/ipc/list-apps`, request)).status).toBe(403);
});

it("removes its home and its data when it stops", async () => {
  await target.stop();
  expect([target.home, userDataDir].filter((folder) => fs.existsSync(folder))).toEqual([]);
});
