"""Keeps secrets out of reports and kept results."""
