"""Lists, runs and traces a Playwright suite in the checkout."""
