"""`migrate PATH...` is a command that also has subcommands, and the one place where errors are caught."""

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

# Each is the `command` of the module of that name, which is imported only when it runs.
SUBCOMMANDS = {
    "doctor": "Check that the checkout can run migrated tests.",
    "exec": "Run a web app's suite, with its proven tests on the emulator.",
    "gaps": "Rank what blocks migration; file harness gaps as issues.",
    "guard": "Fail when a change touches a harness file.",
    "init": "Write migrate.toml.",
    "prune": "Remove verified tests from the Playwright specs.",
    "report": "Merge JSON reports and render them in any format.",
    "rules": "List, explain and add rules.",
    "scorecard": "Print the figures of a migration of a ready checkout.",
}
INTERRUPTED = 130
# The key of the words after `--`, which click gives as more paths.
AFTER_DASHES = "migrate.after_dashes"


class RootCommand(click.Command):
    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        if args and args[0] in SUBCOMMANDS:
            subcommand: click.Command = import_module(f"migrator.cli.{args[0]}").command
            settings = {**self.context_settings, **extra}
            return subcommand.make_context(f"{info_name} {args[0]}", args[1:], parent, **settings)
        return super().make_context(info_name, args, parent, **extra)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[AFTER_DASHES] = args[args.index("--") + 1 :] if "--" in args else []
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx) if ctx.command is self else ctx.command.invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Traces are many small objects that live on. By default they would be scanned again and again,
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

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands (migrate COMMAND --help)"):
            formatter.write_dl(list(SUBCOMMANDS.items()))
        super().format_epilog(ctx, formatter)


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"a fault in migrate itself ({type(error).__name__}: {error}); MIGRATE_DEBUG=1 shows where"
