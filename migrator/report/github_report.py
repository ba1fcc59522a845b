"""GitHub Actions workflow commands, which a pull request shows as annotations."""

import os
from collections import Counter
from collections.abc import Sequence

from migrator.model import Plan, Problem
from migrator.report import findings, markdown_report
from migrator.report.findings import Annotation
from migrator.report.ranking import GapReport
from migrator.report.style import Style
from migrator.report.summary import total_lines
from migrator.wording import count, inert, log_lines, one_line, place

# The escapes of the runner's own parser. Properties also end at ":" and ",".
_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_MESSAGE)
_PROPERTY_ESCAPES = str.maketrans({**_MESSAGE, ":": "%3A", ",": "%2C"})
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
# GitHub silently drops a step's further annotations.
SHOWN_OF_A_LEVEL = 10


def render_plan(plan: Plan, style: Style) -> str:
    return _log(findings.of_plan(plan, dry_run=style.dry_run), total_lines(plan, style), style)


def render_gaps(report: GapReport, style: Style) -> str:
    filed = [
        Annotation("issue", "note", "", 0, f"Issue {i.outcome}", f"{i.title}\n{i.url}") for i in report.issues
    ]
    return _log([*findings.of_gaps(report), *filed], [report.headline()], style)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _log(findings.of_problems(problems, title), [f"{title}: {count(len(problems), 'problem')}"], style)


def _log(found: list[Annotation], totals: list[str], style: Style) -> str:
    """Findings that GitHub would not show go to the log as plain lines, and to the step's summary."""
    prefix, seen = style.repository_prefix(), Counter[str]()
    commands, rest = "", []
    for finding in found:
        seen[finding.level] += 1
        if seen[finding.level] <= SHOWN_OF_A_LEVEL:
            commands += _command(finding, prefix) + "\n"
        else:
            rest.append(finding)
    if rest and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(markdown_report.render_findings(rest))
    lines = [one_line(f"{f.level}: {place(f.file, f.line) or f.title}: {f.message}") for f in rest]
    return commands + log_lines([*lines, *totals])


def _command(finding: Annotation, prefix: str) -> str:
    properties = {
        "file": finding.file and prefix + finding.file,
        "line": str(finding.line) if finding.file and finding.line else "",
        "title": finding.title,
    }
    listed = ",".join(f"{k}={inert(v).translate(_PROPERTY_ESCAPES)}" for k, v in properties.items() if v)
    return f"::{_COMMANDS[finding.level]} {listed}::{inert(finding.text).translate(_MESSAGE_ESCAPES)}"
