"""Keeps secrets out of reports and cached results."""
