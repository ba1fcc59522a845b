"""`migrate init`"""

from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.commands.init import propose
from migrator.model import Plan
from migrator.output.diff import unified_diff
from migrator.output.writer import Writer
from migrator.project.root import open_project
from migrator.report.style import one_line


def _summary(plan: Plan, dry_run: bool) -> str:
    verbs = {"create": "Would write" if dry_run else "Wrote", "unchanged": "Kept your"}
    files = [f"{verbs[file.action]} {file.path}" for file in plan.files]
    steps = [f"  {number}. {one_line(step)}" for number, step in enumerate(plan.notices, 1)]
    return "\n".join([*files, "", "Next:", *steps, ""])


@click.command("init")
@click.argument("checkout", required=False, type=click.Path(exists=True, file_okay=False))
@options.root
@options.dry_run
@options.format
def command(checkout: str | None, root: Path | None, dry_run: bool, format: str) -> None:
    """Write migrate.toml and the vitest set-up. Overwrites nothing."""
    project = open_project([checkout] if checkout else [], root)
    plan = propose(project)
    if not dry_run:
        with Writer(project).locked() as writer:
            for file in plan.files:
                if file.action == "create":
                    writer.write(file.path, file.content)
    if format != "text":
        console.emit(report.render(plan, format, with_content=dry_run))
        return
    if dry_run:
        console.emit(unified_diff(project, plan.files))
    console.emit(_summary(plan, dry_run), err=dry_run)
