"""`migrate report`"""

import sys
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.commands import migrate as pipeline
from migrator.report import json_report
from migrator.report.merge import merge, read_reports


@click.command("report")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.format
@click.option("--check", is_flag=True, help="Exit 1 if the run changed a file, or would have.")
@click.option("--strict", is_flag=True, help="Exit 1 if a test is blocked.")
@click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The project root, for annotations and SARIF when it is below the top of the repository.",
)
def command(files: tuple[Path, ...], format: str, check: bool, strict: bool, root: Path | None) -> None:
    """Merge JSON reports and render them in any format.

    Each FILE is the output of --format json, or a folder of such files. The report and the exit code are
    those of one run over all their specs.
    """
    texts = read_reports(files)
    plan = merge([(name, json_report.load(text, name)) for name, text in texts])
    dry_run = any(json_report.is_dry_run(text) for _, text in texts)
    color = report.wants_color(sys.stdout)
    console.emit(report.render(plan, format, with_content=dry_run, color=color, root=root))
    sys.exit(pipeline.exit_code(plan, check=check, strict=strict))
