"""The DOM target: the spec itself, over a runtime that stands in for Playwright."""
