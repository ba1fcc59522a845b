"""GitHub Actions workflow commands, which a pull request shows as annotations."""

from collections.abc import Sequence

from migrator.model import Plan, Problem
from migrator.report import findings
from migrator.report.findings import Finding
from migrator.report.ranking import GapReport
from migrator.report.style import Style, count, inert
from migrator.report.summary import total_lines

# The escapes of the runner's own parser. Properties also end at ":" and ",".
_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_MESSAGE)
_PROPERTY_ESCAPES = str.maketrans({**_MESSAGE, ":": "%3A", ",": "%2C"})
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render_plan(plan: Plan, style: Style) -> str:
    return _log(findings.of_plan(plan, dry_run=style.dry_run), total_lines(plan), style)


def render_gaps(report: GapReport, style: Style) -> str:
    filed = [
        Finding("issue", "note", "", 0, f"Issue {i.outcome}", f"{i.title}\n{i.url}") for i in report.issues
    ]
    return _log([*findings.of_gaps(report), *filed], [report.headline()], style)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _log(findings.of_problems(problems, title), [f"{title}: {count(len(problems), 'problem')}"], style)


def _log(found: list[Finding], totals: list[str], style: Style) -> str:
    prefix = style.repository_prefix()
    return "\n".join([*(_command(finding, prefix) for finding in found), *totals]) + "\n"


def _command(finding: Finding, prefix: str) -> str:
    properties = {
        "file": finding.file and prefix + finding.file,
        "line": str(finding.line) if finding.file and finding.line else "",
        "title": finding.title,
    }
    listed = ",".join(f"{k}={inert(v).translate(_PROPERTY_ESCAPES)}" for k, v in properties.items() if v)
    message = finding.message + (f"\nNext: {finding.advice}" if finding.advice else "")
    return f"::{_COMMANDS[finding.level]} {listed}::{inert(message).translate(_MESSAGE_ESCAPES)}"
