"""The command line. It parses options and prints results; the work is done elsewhere."""

from migrator.cli.dispatch import main

__all__ = ["main"]
