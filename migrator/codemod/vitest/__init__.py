"""Records and replays migrated tests with vitest, and compares them with what Playwright holds."""
