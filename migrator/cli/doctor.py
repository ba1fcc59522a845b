"""`migrate doctor`."""

import sys
from pathlib import Path

import click

from migrator import report
from migrator.cli import console, options
from migrator.model import DoctorCheck, Problem
from migrator.project.root import open_project
from migrator.project.route import UPGRADE_STEP, route_of
from migrator.report.doctor import render


@click.command("doctor")
@click.argument("checkout", required=False, type=click.Path(exists=True))
@options.root
@options.format
def command(checkout: str | None, root: Path | None, format: str) -> None:
    """Check that the checkout can run migrated tests."""
    project = open_project([checkout or "."], root)
    if route_of(project) == "harness":
        from migrator.codemod.install import doctor

        findings = doctor.diagnose(project)
    elif route_of(project) == "web":
        from migrator.web.doctor import diagnose

        findings = list(diagnose(project))
    else:
        findings = [DoctorCheck(False, "An earlier migrate set up this web app", f"First {UPGRADE_STEP}.")]
    problems = [Problem("package.json", 0, f"{f.message}. {f.remedy}") for f in findings if not f.ok]
    if format in ("text", "json"):
        console.emit(render(findings, format, color=report.wants_color(sys.stdout)))
    else:
        console.emit(report.render_problems(problems, format, title="Doctor", root=project.root))
    sys.exit(1 if problems else 0)
