"""What every format says about a plan: its order, its totals, and why a test stays."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from posixpath import dirname
from typing import TypeVar, get_args

from migrator.model import (
    Fidelity,
    FileAction,
    Gap,
    OutputFile,
    Plan,
    PlannedTest,
    Status,
    Target,
    VerifyState,
)
from migrator.report.style import count

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

LISTED_SUPPORT_FILES = 3
VERIFY_MEANINGS: dict[VerifyState, str] = {
    "verified": "passed twice and agrees with its baselines",
    "failed": "failed",
    "flaky": "passed once and failed once",
    "differs": "passes but disagrees with a Playwright baseline",
}


@dataclass(frozen=True, slots=True)
class Totals:
    """Every possible value is a key. Assertions are those of migrated tests."""

    tests: int
    status: dict[Status, int]
    target: dict[Target, int]
    fidelity: dict[Fidelity, int]
    verify: dict[VerifyState, int]
    files: dict[FileAction, int]
    errors: int


def totals(plan: Plan) -> Totals:
    migrated = [test for test in plan.tests if test.status == "migrated"]
    return Totals(
        tests=len(plan.tests),
        status=_tally(get_args(Status), (test.status for test in plan.tests)),
        target=_tally(get_args(Target), (test.target for test in migrated if test.target)),
        fidelity=_tally(get_args(Fidelity), (a.fidelity for test in migrated for a in test.assertions)),
        verify=_tally(get_args(VerifyState), (test.verify.state for test in plan.tests if test.verify)),
        files=_tally(get_args(FileAction), (file.action for file in plan.files)),
        errors=len(plan.errors),
    )


def total_lines(plan: Plan) -> list[str]:
    total = totals(plan)
    tests = count(total.tests, "test")
    rows = [
        ("Targets", _listed(total.target)),
        ("Assertions in migrated tests", _listed(total.fidelity)),
        ("Verification", _listed(total.verify)),
        ("Files", _listed(_file_words(total))),
        ("Errors", str(total.errors or "")),
    ]
    headline = f"{tests}: {_listed(total.status)}" if total.tests else tests
    return [headline, *(f"{label}: {text}" for label, text in rows if text)]


def in_order(plan: Plan) -> Plan:
    """One order whatever made the plan, so that merged shards read as a single run does."""
    return replace(
        plan,
        tests=tuple(sorted(plan.tests, key=lambda test: test.spec)),
        files=tuple(sorted(plan.files, key=lambda file: file.path)),
        errors=tuple(sorted(set(plan.errors), key=lambda error: (error.file, error.line, error.message))),
        notices=tuple(sorted(set(plan.notices))),
    )


def relevant_gaps(test: PlannedTest) -> Sequence[Gap]:
    """Once a test needs a browser, closing its other gaps gains nothing."""
    return [gap for gap in test.gaps if gap.blocking and gap.kind == "browser"] or test.gaps


def causes(test: PlannedTest) -> list[Gap]:
    """Why a test stays in Playwright: one gap for each code. Never empty."""
    by_code = grouped((gap for gap in relevant_gaps(test) if gap.blocking), lambda gap: gap.code)
    blocking = [gaps[0] for gaps in by_code.values()]
    if blocking:
        return blocking
    message = "The spec always skips it." if test.status == "skipped" else "The report gives no cause."
    return [Gap(test.status, "spec", True, test.spec, test.line, message)]


def changed_files(plan: Plan) -> list[OutputFile]:
    """Files that are not unchanged. A folder of many support files is one entry."""
    changed = (file for file in plan.files if file.action != "unchanged")
    groups = grouped(changed, lambda f: f.path if f.spec or f.note else (dirname(f.path), f.action))
    entries: list[OutputFile] = []
    for files in groups.values():
        folder = replace(files[0], path=f"{dirname(files[0].path)}/", note=count(len(files), "support file"))
        entries += [folder] if len(files) > LISTED_SUPPORT_FILES else files
    return entries


def unverified(plan: Plan) -> list[PlannedTest]:
    return [test for test in plan.tests if test.verify and test.verify.state != "verified"]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _tally(keys: Iterable[Key], values: Iterable[Key]) -> dict[Key, int]:
    counts = Counter(values)
    return {key: counts[key] for key in keys}


def _listed(counts: dict[Key, int]) -> str:
    return ", ".join(f"{number} {key}" for key, number in counts.items() if number)


def _file_words(total: Totals) -> dict[str, int]:
    words = {"create": "new", "update": "changed", "delete": "removed"}
    return {words.get(action, action): number for action, number in total.files.items()}
