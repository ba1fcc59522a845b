"""`migrate report`"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.project.masking.reports import masked
from migrator.project.root import open_project
from migrator.report.json_report import is_dry_run
from migrator.report.merge import merge, read_reports
from migrator.report.schema import json_schema
from migrator.report.summary import exit_code
from migrator.web import lock


def _print_schema(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        console.emit(json.dumps(json_schema(), indent=2) + "\n")
        ctx.exit()


@click.command("report")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.format
@options.dry_run
@click.option("--check", is_flag=True, help="Exit 1 if the run changed a file, or would have.")
@click.option("--strict", is_flag=True, help="Exit 1 if a test is blocked.")
@click.option("--partial", is_flag=True, help="Accept that some shards of the run are missing.")
@click.option(
    "--schema", is_flag=True, expose_value=False, callback=_print_schema, help="Print the JSON Schema."
)
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project root: where migrate.lock is, and what the paths in annotations start from.",
)
def command(
    files: tuple[Path, ...],
    format: str,
    dry_run: bool,
    check: bool,
    strict: bool,
    partial: bool,
    root: Path | None,
) -> None:
    """Merge JSON reports and render them in any format.

    Each FILE is the output of --format json, or a folder of such files. The report and the exit code are
    those of one run over all their specs. A missing shard is an error. In a web app, the tests that the
    shards have proven are written to migrate.lock.
    """
    reports = read_reports(files)
    plan = merge(reports, partial=partial)
    if plan.web and (len(reports) > 1 or reports[0][1].shards):
        project = open_project(root=root)
        plan = replace(plan, files=lock.updated(project.root, plan.web))
        if not (dry_run or check):
            lock.write(project.root, plan.files)
        console.show(project, plan, format, dry_run=dry_run, check=check)
        sys.exit(exit_code(plan, check=check, strict=strict))
    dry_run = any(is_dry_run(each) for _, each in reports)
    # An earlier version's report may contain secrets.
    plan = masked(plan, root or Path.cwd(), keep_files=dry_run)
    color = report.wants_color(sys.stdout)
    console.emit(report.render(plan, format, with_content=dry_run, color=color, root=root))
    sys.exit(exit_code(plan, check=check, strict=strict))
