"""Records and replays migrated tests, and compares them with what Playwright holds."""
