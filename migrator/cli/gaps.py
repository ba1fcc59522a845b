"""`migrate gaps`"""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from migrator import report
from migrator.cli import console, options
from migrator.errors import InputError
from migrator.project.masking.reports import masked
from migrator.project.root import open_project
from migrator.project.route import require_upgraded, route_of
from migrator.report.ranking import rank

if TYPE_CHECKING:
    from migrator.report.issues.tracker import Tracker


def _parse_repo(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is not None and not re.fullmatch(r"[\w-]+/(?!\.\.?$)[\w.-]+", value, re.ASCII):
        raise click.BadParameter("the repository must be OWNER/NAME")
    return value


@click.command("gaps")
@options.paths
@click.option("--file-issues", is_flag=True, help="File a GitHub issue for each harness gap.")
@click.option("--repo", metavar="OWNER/NAME", callback=_parse_repo, help="The repository to file issues in.")
@click.option(
    "--max-issues",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    metavar="N",
    help="The most issues to create in one run; the rest wait for the next run.",
)
@options.dry_run
@options.target
@options.exact
@options.format
@options.allow_rule_modules
@options.root
def command(
    paths: tuple[str, ...],
    file_issues: bool,
    repo: str | None,
    max_issues: int,
    dry_run: bool,
    target: Literal["auto", "node", "dom"],
    exact: bool,
    format: str,
    allow_rule_modules: bool,
    root: Path | None,
) -> None:
    """Rank what blocks migration, and file issues.

    Gaps are ranked by how many tests could migrate if the gap were closed.

    The command changes no file. --file-issues reads GITHUB_TOKEN and GITHUB_API_URL.
    """
    if file_issues != (repo is not None):
        raise click.UsageError("--file-issues and --repo OWNER/NAME go together.")
    tracker = _tracker(repo, dry_run) if repo else None
    project = open_project(paths, root, allow_rule_modules=allow_rule_modules)
    require_upgraded(project)
    if route_of(project) == "web":
        from migrator.web.plan import plan_in_place

        plan = plan_in_place(project, paths)
    else:
        from migrator.codemod.pipeline import migrate as pipeline

        plan = pipeline.plan_only(project, paths, pipeline.Options(target=target, exact=exact))
    gaps = rank(masked(plan, project.root))
    if file_issues:
        from migrator.report.issues import filing

        gaps = filing.file_issues(gaps, tracker, limit=max_issues, dry_run=dry_run)
    console.emit(report.render_gaps(gaps, format, color=report.wants_color(sys.stdout), root=project.root))
    sys.exit(2 if gaps.errors else 0)


def _tracker(repo: str, dry_run: bool) -> "Tracker | None":
    from migrator.report.issues.tracker import DEFAULT_API_URL, Tracker

    if token := os.environ.get("GITHUB_TOKEN", "").strip():
        return Tracker(repo, token, os.environ.get("GITHUB_API_URL") or DEFAULT_API_URL)
    if not dry_run:
        raise InputError("--file-issues needs GITHUB_TOKEN, with write access to the repository's issues")
    console.emit("GITHUB_TOKEN is not set, so existing issues were not looked up.\n", err=True)
    return None
