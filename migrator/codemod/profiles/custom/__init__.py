"""A team's own in-process harness."""
