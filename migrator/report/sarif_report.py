"""SARIF 2.1.0, for code scanning and editors."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote

from migrator.model import Plan, Problem
from migrator.report import findings
from migrator.report.findings import Annotation
from migrator.report.ranking import GapReport
from migrator.report.style import Style
from migrator.report.summary import total_lines
from migrator.wording import count, grouped, inert, shorten

# In a SARIF message, brackets make links and braces make placeholders (sections 3.11.5 and 3.11.6).
_BRACE_ESCAPES = str.maketrans({"{": "{{", "}": "}}"})
_LINK_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})
# Code scanning rejects a run with more results, and a rule with a longer description.
MAX_RESULTS = 25_000
MAX_DESCRIPTION = 1024


def render_plan(plan: Plan, style: Style) -> str:
    summary = Annotation("summary", "note", "", 0, "Summary", "\n".join(total_lines(plan, style)))
    return _log([*findings.of_plan(plan, dry_run=style.dry_run), summary], style)


def render_gaps(report: GapReport, style: Style) -> str:
    return _log(findings.of_gaps(report), style)


def render_problems(problems: Sequence[Problem], title: str, style: Style) -> str:
    return _log(findings.of_problems(problems, title), style)


def _log(found: list[Annotation], style: Style) -> str:
    # Code scanning needs a location for each result, so the others are notes on the run.
    located = [finding for finding in found if finding.file]
    notes = [{"level": f.level, "message": _message(f.message)} for f in found if not f.file]
    if (excess := len(located) - MAX_RESULTS) > 0:
        located = sorted(located, key=lambda finding: findings.LEVELS.index(finding.level))[:MAX_RESULTS]
        left_out = f"Left out, over the limit of code scanning: {count(excess, 'result')}, the least severe."
        notes.append({"level": "warning", "message": _message(left_out)})
    rules = [_rule(same[0]) for same in grouped(located, lambda finding: finding.rule).values()]
    prefix, seen = style.repository_prefix(), Counter[str]()
    run = {
        "tool": {"driver": {"name": "migrate", "version": version("playwright-migrate"), "rules": rules}},
        "invocations": [
            {
                "executionSuccessful": all(note["level"] != "error" for note in notes),
                "toolExecutionNotifications": notes,
            }
        ],
        "results": [_result(finding, prefix, seen) for finding in located],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(finding: Annotation) -> dict[str, object]:
    title = _message(shorten(finding.title, MAX_DESCRIPTION // 2))
    return {
        "id": finding.rule,
        "shortDescription": title,
        "fullDescription": title,
        "help": _message(finding.advice or finding.title),
    }


def _result(finding: Annotation, prefix: str, seen: Counter[str]) -> dict[str, object]:
    # The only fingerprint that code scanning reads. Without a line number, an alert survives edits above it.
    identity = json.dumps([finding.rule, finding.file, finding.subject or finding.message])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
    seen[digest] += 1
    location = {
        "artifactLocation": {"uri": quote(prefix + finding.file, errors="backslashreplace")},
        "region": {"startLine": max(finding.line, 1)},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": _message(finding.text),
        "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    text = inert(text).translate(_BRACE_ESCAPES)
    return {"text": text.translate(_LINK_ESCAPES) if "](" in text else text}
