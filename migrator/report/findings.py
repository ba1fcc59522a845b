"""Reports as a flat list of remarks on lines of code, for annotations and SARIF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from migrator.model import Plan, PlannedTest, Problem
from migrator.report.ranking import GapReport, rank
from migrator.report.summary import causes, changed_files, unverified, verdict
from migrator.wording import grouped, head

Level = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
DETAIL_LINES = 30


@dataclass(frozen=True, slots=True)
class Annotation:
    rule: str
    level: Level
    file: str
    line: int
    title: str
    message: str
    advice: str = ""
    # Identifies the finding, even after lines move or the message changes.
    subject: str = ""

    @property
    def text(self) -> str:
        return self.message + (f"\nNext: {self.advice}" if self.advice else "")


def of_plan(plan: Plan, *, dry_run: bool) -> list[Annotation]:
    """GitHub shows only the first few, so sort by severity, with one of each rule before any second."""
    ranks = {f"gap/{gap.code}": number for number, gap in reversed([*enumerate(rank(plan).gaps)])}
    findings = [
        *of_problems(plan.errors, "Bad input"),
        *(_not_verified(test) for test in unverified(plan)),
        *(Annotation("notice", "note", "", 0, "Notice", notice) for notice in plan.notices),
        *_files(plan, dry_run),
        *sorted((each for test in plan.tests for each in _test(test)), key=lambda f: ranks.get(f.rule, -1)),
    ]
    by_rule = grouped(dict.fromkeys(findings), lambda finding: finding.rule).values()
    turns = {finding: turn for same in by_rule for turn, finding in enumerate(same)}
    return sorted(turns, key=lambda finding: (LEVELS.index(finding.level), turns[finding]))


def of_gaps(report: GapReport) -> list[Annotation]:
    findings = of_problems(report.errors, "Error")
    for gap in report.gaps:
        level: Level = "warning" if gap.blocks and gap.kind != "browser" else "note"
        at, message = gap.locations[0], f"{gap.message} ({gap.reach()})"
        rule, title = f"gap/{gap.code}", f"Gap: {gap.code}"
        findings.append(Annotation(rule, level, at.file, at.line, title, message, gap.next_step, gap.topic))
    return findings


def of_problems(problems: Sequence[Problem], title: str) -> list[Annotation]:
    rule = "-".join(title.lower().split())
    return [
        Annotation(rule, "error", problem.file, problem.line, title, problem.message) for problem in problems
    ]


def _not_verified(test: PlannedTest) -> Annotation:
    assert test.verify
    parts = [f'"{test.title}" {verdict(test)}', test.verify.message]
    parts += [f"{b.path}\n{b.diff}" for b in test.verify.baselines if b.state == "differs"]
    message = "\n".join(head(part, DETAIL_LINES) for part in parts if part)
    rule, title = f"verify/{test.verify.state}", f"Not verified: {test.verify.state}"
    return Annotation(rule, "error", test.spec, test.line, title, message, subject=test.title)


def _files(plan: Plan, dry_run: bool) -> Iterator[Annotation]:
    for file in changed_files(plan):
        if file.action == "refused":
            yield Annotation("file/refused", "error", file.path, 0, "Write refused", file.note or file.path)
        else:
            # A file that does not exist yet can show no annotation, but its spec can.
            where = file.spec if file.action == "create" and file.spec else file.path
            message = f"{file.action} {file.path}" + (f" ({file.note})" if file.note else "")
            if dry_run:
                yield Annotation("file/stale", "warning", where, 0, "Out of date", f"A run would {message}")
            else:
                yield Annotation("file/written", "note", where, 0, "File written", message)


def _test(test: PlannedTest) -> Iterator[Annotation]:
    if test.status == "migrated":
        if test.verify and (test.verify.state, test.verify.proof) == ("verified", "none"):
            message = f'"{test.title}" {verdict(test)}'
            yield Annotation(
                "proof/none", "note", test.spec, test.line, "No proof", message, subject=test.title
            )
        for check in test.assertions:
            if check.fidelity == "projected":
                message = check.note or "The migrated assertion checks less than the original."
                yield Annotation("projected", "note", check.file, check.line, "Projected assertion", message)
    elif test.status != "skipped":
        level: Level = "warning" if test.status == "blocked" else "note"
        for gap in causes(test):
            title, message = f"Gap: {gap.code}", f'"{test.title}" is {test.status}: {gap.message}'
            yield Annotation(
                f"gap/{gap.code}", level, gap.file, gap.line, title, message, gap.next_step, test.title
            )
