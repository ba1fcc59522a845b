"""Sets a project up, upgrades it, and says what keeps it from running migrated tests."""
