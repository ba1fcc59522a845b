/**
 * What tests migrated to the DOM target import first. Declared in migrate.toml.
 * The suite's fixtures and page objects then run unchanged, on the runtime package.
 */

import { sql } from "drizzle-orm";
import { vi } from "vitest";

import { apps, chats } from "@/db/schema";
import * as runtime from "@/testing/migrated/page/index";

import type { ElectronConfig } from "../../e2e-tests/helpers/fixtures";
import { FIXTURE_MARKER } from "../../e2e-tests/support/contract";
import { h } from "./hybrid.setup";
import { setupHybridChatHarness } from "./hybrid_chat_harness";

export { migratedFrom } from "@/testing/migrated/page/index";

/** Stands in for the `electronApp` fixture, which would open a browser on a running target. */
async function electronApp(
  { electronConfig }: { electronConfig: ElectronConfig },
  use: (app: object) => Promise<void>,
): Promise<void> {
  const settings = { workspaceName: FIXTURE_MARKER };
  const harness = await setupHybridChatHarness({ electronMock: h, autoApprove: false, settings });
  try {
    // The suite starts with no app, and with ids from 1.
    harness.db.delete(chats).run();
    harness.db.delete(apps).run();
    harness.db.run(sql`DELETE FROM sqlite_sequence`);

    const { userDataDir, settle } = harness;
    await electronConfig.preLaunchHook?.({ userDataDir });
    await harness.mount();
    await use({ window: runtime.createPage({ settle }, { actionTimeout: 15_000 }), userDataDir });
  } finally {
    await harness.dispose();
  }
}

vi.doMock("@playwright/test", () => runtime);

runtime.configure({
  testDir: "./e2e-tests",
  snapshotPathTemplate: "{testDir}/{testFileDir}/snapshots/{testFileName}_{arg}{ext}",
  timeout: 60_000,
  overrides: { electronApp },
});
