"""Compares two runs of a test, whatever ran them."""
