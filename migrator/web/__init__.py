"""Web apps, which migrate in place: migrate.lock, `--verify` and `exec`. Playwright runs the tests."""
