"""Harness apps: reads their specs, and writes, verifies and prunes vitest files."""
