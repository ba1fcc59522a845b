"""Reports as a flat list of remarks on lines of code, for annotations and SARIF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from migrator.model import Plan, PlannedTest, Problem
from migrator.report.ranking import GapReport
from migrator.report.style import head
from migrator.report.summary import VERIFY_MEANINGS, causes, changed_files, unverified

Level = Literal["error", "warning", "note"]
DETAIL_LINES = 30


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    level: Level
    file: str
    line: int
    title: str
    message: str
    advice: str = ""


def of_plan(plan: Plan, *, dry_run: bool) -> list[Finding]:
    """The gravest first: GitHub shows only the first few annotations of a step."""
    findings = [
        *of_problems(plan.errors, "Bad input"),
        *(_not_verified(test) for test in unverified(plan)),
        *_files(plan, dry_run),
        *(finding for test in plan.tests for finding in _test(test)),
        *(Finding("notice", "note", "", 0, "Notice", notice) for notice in plan.notices),
    ]
    return sorted(dict.fromkeys(findings), key=lambda f: ("error", "warning", "note").index(f.level))


def of_gaps(report: GapReport) -> list[Finding]:
    findings = of_problems(report.errors, "Error")
    for gap in report.gaps:
        level: Level = "warning" if gap.blocks and gap.kind != "browser" else "note"
        at, message = gap.locations[0], f"{gap.message} ({gap.reach()})"
        title = f"Gap: {gap.code}"
        findings.append(Finding(f"gap/{gap.code}", level, at.file, at.line, title, message, gap.next_step))
    return findings


def of_problems(problems: Sequence[Problem], title: str) -> list[Finding]:
    rule = "-".join(title.lower().split())
    return [
        Finding(rule, "error", problem.file, problem.line, title, problem.message) for problem in problems
    ]


def _not_verified(test: PlannedTest) -> Finding:
    assert test.verify
    parts = [f'"{test.title}" {VERIFY_MEANINGS[test.verify.state]}', test.verify.message]
    parts += [f"{b.path}\n{b.diff}" for b in test.verify.baselines if b.state == "differs"]
    message = "\n".join(head(part, DETAIL_LINES) for part in parts if part)
    state = test.verify.state
    return Finding(f"verify/{state}", "error", test.spec, test.line, f"Not verified: {state}", message)


def _files(plan: Plan, dry_run: bool) -> Iterator[Finding]:
    for file in changed_files(plan):
        if file.action == "refused":
            yield Finding("file/refused", "error", file.path, 0, "Write refused", file.note or file.path)
        else:
            # A file that does not exist yet can show no annotation, but its spec can.
            where = file.spec if file.action == "create" and file.spec else file.path
            message = f"{file.action} {file.path}" + (f" ({file.note})" if file.note else "")
            if dry_run:
                yield Finding("file/stale", "warning", where, 0, "Out of date", f"A run would {message}")
            else:
                yield Finding("file/written", "note", where, 0, "File written", message)


def _test(test: PlannedTest) -> Iterator[Finding]:
    if test.status == "migrated":
        for check in test.assertions:
            if check.fidelity == "projected":
                message = check.note or "The migrated check is narrower."
                yield Finding("projected", "note", check.file, check.line, "Projected assertion", message)
    elif test.status != "skipped":
        level: Level = "warning" if test.status == "blocked" else "note"
        for gap in causes(test):
            title, message = f"Gap: {gap.code}", f'"{test.title}" is {test.status}: {gap.message}'
            yield Finding(f"gap/{gap.code}", level, gap.file, gap.line, title, message, gap.next_step)
