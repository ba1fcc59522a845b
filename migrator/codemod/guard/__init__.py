"""Keeps migrations out of the harness, and the harness out of the product."""
