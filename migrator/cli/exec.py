"""`migrate exec`"""

import sys
from pathlib import Path

import click

from migrator.cli import console, options
from migrator.errors import InputError
from migrator.project.paths import real
from migrator.project.root import enclosing_root, open_project
from migrator.project.route import require_upgraded, route_of
from migrator.web.command import command_of
from migrator.web.execute import execute


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--engine",
    type=click.Choice(["auto", "emulator", "browser"]),
    default="auto",
    show_default=True,
    help="auto follows migrate.lock, and falls back to the browser. The others take every test.",
)
@options.root
def command(words: tuple[str, ...], engine: str, root: Path | None) -> None:
    """Run a web app's Playwright suite, with its proven tests on the emulator.

    COMMAND starts Playwright, directly or through scripts, and gives the exit code. The default is
    `playwright_command` of migrate.toml, or else the project's `playwright test`.
    """
    # A command finds its own projects, also from the top of a monorepo.
    project = open_project(root=root or (enclosing_root(real(Path.cwd())) if words else None))
    require_upgraded(project)
    if route_of(project) == "harness":
        raise InputError("this project has a harness, so its migrated tests run with vitest")
    code, summary = execute(project, command_of(project, words), engine)
    console.emit(summary, err=True)
    sys.exit(code)
