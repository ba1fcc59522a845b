"""`migrate init`"""

import os
import shlex
from dataclasses import replace
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.codemod.install.init import initialise
from migrator.model import Plan
from migrator.project.diff import unified_diff
from migrator.project.root import open_project
from migrator.report.summary import exit_code
from migrator.wording import count, one_line


def _summary(plan: Plan, dry_run: bool) -> str:
    verbs = {"create": "Would write" if dry_run else "Wrote", "unchanged": "Kept your", "update": "Updated"}
    files = [f"{verbs[file.action]} {file.path}" for file in plan.files if file.action in verbs]
    if deleted := sum(file.action == "delete" for file in plan.files):
        files.append(f"Deleted {count(deleted, 'support file')} that no test needs")
    files += (f"Refused {file.path}: {file.note}" for file in plan.files if file.action == "refused")
    steps = [f"  {number}. {one_line(step)}" for number, step in enumerate(plan.notices, 1)]
    return "\n".join([*files, "", "Next:", *steps, ""])


@click.command("init")
@click.argument("checkout", required=False, type=click.Path(exists=True, file_okay=False))
@click.option("--install", is_flag=True, help="Also add or upgrade the runtime, with your package manager.")
@click.option("--force", is_flag=True, help="With --install, replace support files that were edited.")
@options.root
@options.dry_run
@options.format
def command(
    checkout: str | None,
    install: bool,
    force: bool,
    root: Path | None,
    dry_run: bool,
    format: str,
) -> None:
    """Write migrate.toml and the vitest set-up. Overwrites nothing of yours."""
    project = open_project([checkout or "."], root)
    plan = initialise(
        project,
        install=install,
        dry_run=dry_run,
        force=force,
        tell=lambda line: console.emit(f"{line}\n", err=dry_run or format != "text"),
    )
    if not (checkout or root or Path.cwd().resolve().is_relative_to(project.root)):
        step = f"Go to the project: cd {shlex.quote(os.path.relpath(project.root))}"
        plan = replace(plan, notices=(step, *plan.notices))
    if format != "text":
        console.emit(report.render(plan, format, with_content=dry_run))
    else:
        if dry_run:
            console.emit(unified_diff(project, plan.files))
        console.emit(_summary(plan, dry_run), err=dry_run)
    click.get_current_context().exit(exit_code(plan))
