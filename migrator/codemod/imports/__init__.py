"""Resolves imports to files, and finds the files that a file imports indirectly."""
