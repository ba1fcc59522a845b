"""`migrate guard`"""

import sys
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.codemod.guard.check import violations
from migrator.project.paths import real
from migrator.project.root import enclosing_root, open_project


@click.command("guard")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=options.PATH)
@click.option("--staged", is_flag=True, help="Check the staged changes.")
@click.option("--base", metavar="REF", help="Check the commits since the merge base with REF.")
@options.format
@options.root
def command(paths: tuple[str, ...], staged: bool, base: str | None, format: str, root: Path | None) -> None:
    """Fail when a change touches a harness file.

    The command also fails when product code imports the harness.

    Without --staged, --base or a PATH, it checks all uncommitted changes.
    """
    if staged + (base is not None) + bool(paths) > 1:
        raise click.UsageError("Give only one of --staged, --base and PATH.")
    project = open_project(root=root or enclosing_root(real(Path(*paths[:1]))))
    problems = violations(project, staged=staged, base=base, paths=paths)
    color = report.wants_color(sys.stdout)
    console.emit(
        report.render_problems(problems, format, title="Harness guard", color=color, root=project.root)
    )
    sys.exit(1 if problems else 0)
