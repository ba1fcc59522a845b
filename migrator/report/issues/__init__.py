"""Harness gaps as GitHub issues."""
