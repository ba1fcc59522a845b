"""The command line. It parses options and prints results; the work is done elsewhere."""

from migrator.cli.migrate import command as main

__all__ = ["main"]
