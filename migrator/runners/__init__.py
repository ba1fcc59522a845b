"""Starts vitest and Playwright in the checkout, and reads what they report."""
