"""`migrate rules`: list, explain, add and test."""
