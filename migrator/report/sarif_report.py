"""SARIF 2.1.0, for code scanning and editors."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from migrator.model import Plan, Problem
from migrator.report import findings
from migrator.report.findings import Finding
from migrator.report.ranking import GapReport
from migrator.report.style import Style, inert
from migrator.report.summary import grouped

# In a SARIF message, brackets make links and braces make placeholders (sections 3.11.5 and 3.11.6).
_BRACE_ESCAPES = str.maketrans({"{": "{{", "}": "}}"})
_LINK_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


def render_plan(plan: Plan, style: Style) -> str:
    return _log(findings.of_plan(plan, dry_run=style.dry_run), style)


def render_gaps(report: GapReport, style: Style) -> str:
    return _log(findings.of_gaps(report), style)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _log(findings.of_problems(problems, title), style)


def _log(found: list[Finding], style: Style) -> str:
    # Code scanning needs a location for each result, so the others are notes on the run.
    located = [finding for finding in found if finding.file]
    notes = [{"level": f.level, "message": _message(f.message)} for f in found if not f.file]
    rules = [_rule(same[0]) for same in grouped(located, lambda finding: finding.rule).values()]
    prefix = style.repository_prefix()
    run = {
        "tool": {"driver": {"name": "migrate", "version": version("playwright-migrate"), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": all(note["level"] != "error" for note in notes),
                "toolExecutionNotifications": notes,
            }
        ],
        "results": [_result(finding, prefix) for finding in located],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.rule,
        "shortDescription": _message(finding.title),
        "fullDescription": _message(finding.title),
        "help": _message(finding.advice or finding.title),
    }


def _result(finding: Finding, prefix: str) -> dict[str, object]:
    location = {
        "artifactLocation": {"uri": quote(prefix + finding.file, errors="backslashreplace")},
        "region": {"startLine": max(finding.line, 1)},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": _message(finding.message + (f"\nNext: {finding.advice}" if finding.advice else "")),
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    text = inert(text).translate(_BRACE_ESCAPES)
    return {"text": text.translate(_LINK_ESCAPES) if "](" in text else text}
