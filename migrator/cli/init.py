"""`migrate init`"""

import os
import shlex
from dataclasses import replace
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.errors import InputError
from migrator.model import Plan
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.diff import unified_diff
from migrator.project.packages import shown_command
from migrator.project.playwright_config_path import playwright_config_file
from migrator.project.root import open_project
from migrator.project.route import UPGRADE_STEP, route_of
from migrator.report.summary import exit_code
from migrator.wording import count, one_line

_OWN_HARNESS = (
    f'If the app has an in-process test harness, put `profile = "harness"` in {CONFIG_NAME} and run '
    "`migrate init` again: see docs/writing-rules.md"
)


def _summary(plan: Plan, dry_run: bool) -> str:
    verbs = {"create": "Wrote", "unchanged": "Kept your", "update": "Updated", "delete": "Deleted"}
    if dry_run:
        verbs |= {"create": "Would write", "update": "Would update", "delete": "Would delete"}
    support = [file for file in plan.files if file.action == "delete" and file.note]
    named = (file for file in plan.files if file.action in verbs and file not in support)
    lines = [f"{verbs[file.action]} {file.path}" for file in named]
    if support:
        lines.append(f"{verbs['delete']} {count(len(support), 'support file')} that no test needs")
    lines += (f"Refused {file.path}: {file.note}" for file in plan.files if file.action == "refused")
    steps = [f"  {number}. {one_line(step)}" for number, step in enumerate(plan.notices, 1)]
    return "\n".join([*lines, "", "Next:", *steps, ""]).lstrip()


def _web_steps(project: Project) -> tuple[str, ...]:
    return (
        "Prove the tests on the emulator, and commit migrate.lock: migrate . --verify",
        f"Run the suite, with the proven tests on the emulator: migrate exec -- {shown_command(project)}",
    )


@click.command("init")
@click.argument("checkout", required=False, type=click.Path(exists=True, file_okay=False))
@click.option(
    "--install", is_flag=True, help="Also add, upgrade or remove packages, and upgrade the project."
)
@click.option(
    "--force", is_flag=True, help="With --install, replace or remove support files that were edited."
)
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
    """Set up a project with a harness, or upgrade any project. A web app needs no set-up."""
    project = open_project([checkout or "."], root)
    route = route_of(project)

    def tell(line: str) -> None:
        console.emit(f"{line}\n", err=dry_run or format != "text")

    # The codemod loads a parser, which a web app has no use for.
    if route == "harness":
        from migrator.codemod.install.init import initialise

        plan = initialise(project, install=install, dry_run=dry_run, force=force, tell=tell)
    elif route == "web":
        if not project.has("package.json") and not playwright_config_file(project.root):
            raise InputError(
                f"{project.root} has no package.json; run `migrate init` in the project, or pass --root"
            )
        plan = Plan(notices=(*_web_steps(project), _OWN_HARNESS))
        tell("A web app needs no set-up.")
    elif install:
        from migrator.codemod.install.web_upgrade import uninstall

        plan = uninstall(project, dry_run=dry_run, force=force, tell=tell)
        plan = replace(plan, notices=(*plan.notices, *_web_steps(project)))
    else:
        plan = Plan(notices=(f"An earlier migrate set up this web app: {UPGRADE_STEP}",))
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
