"""What commands print."""

import os
import sys

from migrator import report
from migrator.model import Plan
from migrator.project.checkout import Project
from migrator.project.diff import unified_diff
from migrator.project.masking.reports import masked


def emit(text: str, *, err: bool = False) -> None:
    """Print text unchanged. A closed pipe, as after `| head`, does not change the exit code."""
    stream = sys.stderr if err else sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(project: Project, plan: Plan, format: str, *, dry_run: bool, check: bool = False) -> None:
    """Print the report. In a dry run as text, stdout is the diff alone and the report goes to stderr."""
    as_diff = dry_run and format == "text"
    if as_diff:
        emit(unified_diff(project, plan.files))
    plan = masked(plan, project.root, keep_files=dry_run or check)
    color = report.wants_color(sys.stderr if as_diff else sys.stdout)
    emit(
        report.render(plan, format, with_content=dry_run or check, color=color, root=project.root),
        err=as_diff,
    )
