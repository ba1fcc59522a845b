"""Sets a project up, upgrades it, and reports why it cannot run migrated tests."""
