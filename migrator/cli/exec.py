"""`migrate exec`"""

import sys
from pathlib import Path
from typing import NoReturn

import click

from migrator.cli import console, options
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.paths import real
from migrator.project.root import enclosing_root, open_project
from migrator.project.route import require_upgraded, route_of
from migrator.web.command import Command, command_of
from migrator.web.execute import execute, is_nested


@click.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--engine",
    type=click.Choice(["auto", "emulator", "browser"]),
    default="auto",
    show_default=True,
    help="auto follows migrate.lock, and falls back to the browser. The others force one engine.",
)
@click.option("--watch", is_flag=True, help="Run again after each save, until Ctrl-C.")
@options.root
def command(words: tuple[str, ...], engine: str, watch: bool, root: Path | None) -> None:
    """Run a web app's suite, with proven tests on the emulator.

    COMMAND starts Playwright, directly or through scripts, and decides the exit code. The default is
    `playwright_command` of migrate.toml, or else the project's `playwright test`.
    """
    # A given command finds its own projects, even from the top of a monorepo.
    project = open_project(root=root or (enclosing_root(real(Path.cwd())) if words else None))
    require_upgraded(project)
    if route_of(project) == "harness":
        raise InputError("this project has a harness, so its migrated tests run with vitest")
    if watch and not is_nested():
        _watch(project, command_of(project, words), engine)
    ended = execute(project, command_of(project, words), engine)
    console.emit(ended.summary, err=True)
    sys.exit(ended.code)


def _watch(project: Project, command: Command, engine: str) -> NoReturn:
    # Imported late, since `watchfiles` is slow to load.
    from migrator.web.watch import watch

    for ended in watch(project, command, engine):
        console.emit(ended.summary, err=True)
        if not ended.was_interrupted:
            console.emit("Waiting for a save. Ctrl-C ends this.\n", err=True)
    sys.exit(ended.code)
