"""Picks the command to run. This is the one place where errors are caught."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from migrator.errors import InputError
from migrator.wording import inert

# Each names a module that defines `command`. A module is imported only when needed.
SUBCOMMANDS = ("doctor", "exec", "gaps", "guard", "init", "prune", "report", "rules", "scorecard")
INTERRUPTED = 130


class Dispatcher(click.Group):
    """A first word that names no subcommand is a path, for the command in migrate.py."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in SUBCOMMANDS else None

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        if args and args[0] in SUBCOMMANDS:
            return super().make_context(info_name, args, parent, **extra)
        return _load("migrate").make_context(info_name, args, parent, **{**self.context_settings, **extra})

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx) if ctx.command is self else ctx.command.invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Traces are many small, long-lived objects. By default the collector would scan them repeatedly,
        # and once more at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # A diff must come out byte for byte, whatever the locale and the platform's line ending.
                stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
        try:
            return super().main(*args, **kwargs)
        except Exception as error:
            if os.environ.get("MIGRATE_DEBUG") and not isinstance(error, InputError):
                raise
            click.echo(f"Error: {inert(_explain(error))}", err=True)
            sys.exit(2)


main = Dispatcher(
    "migrate", context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)


def _load(module: str) -> click.Command:
    command: click.Command = import_module(f"migrator.cli.{module}").command
    return command


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"a bug in migrate itself ({type(error).__name__}: {error}); MIGRATE_DEBUG=1 shows the traceback"
