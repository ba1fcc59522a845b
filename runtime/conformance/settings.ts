/** What the Playwright and the vitest runs have in common. */

export const TEST_TIMEOUT = 30_000;
export const EXPECT_TIMEOUT = 5000;
export const SNAPSHOT_PATH = "{testDir}/../baselines/{testFileName}/{arg}{ext}";
export const USE = { actionTimeout: 10_000, locale: "en-GB" };
