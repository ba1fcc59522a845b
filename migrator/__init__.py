"""Turn Playwright specs into vitest tests that check the same things."""
