"""Rules for Playwright's own API, the same in every project."""
