"""Parsing, names and edits: the only user of tree-sitter."""
