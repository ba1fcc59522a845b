"""Records and replays migrated tests with vitest, and compares them with their originals and baselines."""
