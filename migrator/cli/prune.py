"""`migrate prune PATH...`"""

import sys
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.model import Plan
from migrator.project.root import open_project
from migrator.project.route import require_upgraded, route_of
from migrator.report.summary import exit_code


@click.command("prune")
@options.paths
@click.option("--accept-projected", is_flag=True, help="Also remove tests whose migration checks less.")
@click.option("--accept-unproven", is_flag=True, help="Also remove verified tests that have no proof.")
@click.option(
    "--drop-project",
    multiple=True,
    metavar="NAME",
    help="Also remove tests that this Playwright project runs with other options.",
)
@click.option("--dry-run", is_flag=True, help="Write nothing. Print a diff; the summary goes to stderr.")
@options.format
@options.no_format
@options.allow_rule_modules
@options.root
def command(
    paths: tuple[str, ...],
    accept_projected: bool,
    accept_unproven: bool,
    drop_project: tuple[str, ...],
    dry_run: bool,
    format: str,
    no_format: bool,
    allow_rule_modules: bool,
    root: Path | None,
) -> None:
    """Remove proven tests from the Playwright specs."""
    project = open_project(paths, root, allow_rule_modules=allow_rule_modules)
    require_upgraded(project)
    if route_of(project) == "web":
        notice = "There is nothing to prune: a web app's tests stay in their specs."
        plain = format == "text"
        return console.emit(
            f"{notice}\n" if plain else report.render(Plan(notices=(notice,)), format), err=plain and dry_run
        )
    from migrator.codemod.prune import Choices, prune

    choices = Choices(accept_projected, accept_unproven, drop_project, format=not no_format)
    plan = prune(project, paths, choices, dry_run=dry_run)
    console.show(project, plan, format, dry_run=dry_run)
    sys.exit(exit_code(plan))
