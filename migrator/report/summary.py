"""What every format says about a plan: its order, its totals, and why a test stays."""

import os
import shlex
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from posixpath import commonpath, dirname
from typing import TypeVar, get_args

from migrator.model import (
    Fidelity,
    FileAction,
    Gap,
    OutputFile,
    Plan,
    PlannedTest,
    Proof,
    Status,
    Target,
    Verification,
    VerifyState,
    WebRun,
)
from migrator.report.style import Style
from migrator.wording import count, grouped, one_line

Key = TypeVar("Key", bound=Hashable)

LISTED_SUPPORT_FILES = 3
LISTED_SPECS = 3
_FAILURES = {
    "failed": "failed",
    "flaky": "passed once and failed once",
    "differs": "passes but disagrees with a Playwright baseline or with the original's run",
}
_PROOFS = {
    "original": "passed twice and agrees with the original's run",
    "baselines": "passed twice and matches its baselines; the original was not compared",
    "none": "only passed twice, which proves nothing about the original",
}


@dataclass(frozen=True, slots=True)
class Counts:
    """Every possible value is a key. Assertions are those of migrated tests."""

    tests: int
    status: dict[Status, int]
    target: dict[Target, int]
    fidelity: dict[Fidelity, int]
    layout: dict[str, int]
    verify: dict[VerifyState, int]
    # Of verified tests.
    proof: dict[Proof, int]
    files: dict[FileAction, int]
    errors: int

    def fates(self) -> dict[str, int]:
        """`fidelity`, with the assertions that depend on layout apart from the plain exact ones."""
        exact, projected, lost = self.fidelity.values()
        layout = self.layout["assertions"]
        return {"exact": exact - layout, "layout-dependent": layout, "projected": projected, "lost": lost}


def totals(plan: Plan) -> Counts:
    migrated = [test for test in plan.tests if test.status == "migrated"]
    results = [test.verify for test in plan.tests if test.verify]
    return Counts(
        tests=len(plan.tests),
        status=_tally(get_args(Status), (test.status for test in plan.tests)),
        target=_tally(get_args(Target), (test.target for test in migrated if test.target)),
        fidelity=_tally(get_args(Fidelity), (a.fidelity for test in migrated for a in test.assertions)),
        layout={
            "assertions": sum(check.layout for test in migrated for check in test.assertions),
            "actions": sum(len(test.layout_actions) for test in migrated),
        },
        verify=_tally(get_args(VerifyState), (result.state for result in results)),
        proof=_tally(get_args(Proof), (result.proof for result in results if result.state == "verified")),
        files=_tally(get_args(FileAction), (file.action for file in plan.files)),
        errors=len(plan.errors),
    )


def total_lines(plan: Plan, style: Style) -> list[str]:
    total = totals(plan)
    tests = count(total.tests, "test")
    rows = [
        ("Shard", ", ".join(f"{shard.part}/{shard.parts}" for shard in plan.shards)),
        *(_web_rows(plan, plan.web) if plan.web else _harness_rows(plan, total)),
        ("Files", _listed(_file_words(total))),
        ("Errors", str(total.errors or "")),
        ("Next", _next_in_place(plan, style) if plan.web else _next_command(plan, style)),
    ]
    headline = f"{tests}: {_listed(total.status)}" if total.tests else tests
    return [headline, *(f"{label}: {text}" for label, text in rows if text)]


def _harness_rows(plan: Plan, total: Counts) -> list[tuple[str, str]]:
    proofs = ("against the original", "by baselines alone", "none (only passed twice)")
    return [
        ("Targets", _listed(total.target)),
        ("Assertions in migrated tests", _listed(total.fates())),
        ("Layout", _layout(total)),
        ("Verification", _listed(total.verify)),
        ("Proof", _listed(dict(zip(proofs, total.proof.values(), strict=True)))),
        ("Cached results", _cached(plan)),
        ("Time in tests", _times([test.verify for test in plan.tests if test.verify])),
    ]


def _web_rows(plan: Plan, run: WebRun) -> list[tuple[str, str]]:
    staying = [test for test in plan.tests if test.status not in ("migrated", "skipped")]
    ranked = Counter(causes(test)[0].topic.replace(":", ": ", 1) for test in staying).most_common()
    times = f"{run.browser_seconds:.1f} s in the browser, about {run.exec_seconds:.1f} s under `migrate exec`"
    return [
        ("Proven", f"{sum(test.status == 'migrated' for test in plan.tests)} of {len(plan.tests)}"),
        ("In the browser", one_line("; ".join(f"{number} {topic}" for topic, number in ranked))),
        ("Time", times if run.browser_seconds else ""),
    ]


def _next_in_place(plan: Plan, style: Style) -> str:
    if plan.shards:
        return "merge the shards' JSON reports into the lock: migrate report FILE..."
    is_ready = any(test.status == "migrated" for test in plan.tests) and not (style.dry_run or plan.errors)
    first = "look into the failures above; then " if unverified(plan) else ""
    return f"{first}commit migrate.lock, and run your tests with: migrate exec -- COMMAND" if is_ready else ""


def _layout(total: Counts) -> str:
    which = " and ".join(count(number, what[:-1]) for what, number in total.layout.items() if number)
    return which and (
        f"the emulator has no layout, so {which} would miss an element that is covered, off screen or of no "
        "size. Only a browser run sees that."
    )


def _cached(plan: Plan) -> str:
    hits = sum(test.verify.kept for test in plan.tests if test.verify)
    return f"{hits} from an earlier run of the same code; `--verify --fresh` runs them again" if hits else ""


def _times(results: Sequence[Verification]) -> str:
    """Only tests that passed under both engines are compared: a failure's time is mostly its time limit."""
    both = [each for each in results if each.original == "passed" and each.state == "verified"]
    migrated = f"{sum(each.seconds for each in both or results):.1f} s migrated"
    if not both:
        return migrated if results else ""
    original = sum(each.original_seconds for each in both)
    return f"{original:.1f} s original, {migrated} ({count(len(both), 'test')} verified against both)"


def _next_command(plan: Plan, style: Style) -> str:
    migrated = [test for test in plan.tests if test.status == "migrated"]
    is_pruning = not {test.spec for test in migrated}.isdisjoint(file.path for file in plan.files)
    if plan.shards or plan.errors or is_pruning or any(file.action == "refused" for file in plan.files):
        return ""
    if open_tests := unverified(plan) or [test for test in migrated if not test.verify]:
        tests, before, after = open_tests, [], ["--verify", *plan.options]
    elif prunable := [test for test in migrated if test.prunable]:
        tests, before, after = (
            prunable,
            ["prune"],
            [o for o in plan.options if o.startswith(("--allow", "--no-"))],
        )
    else:
        tests, before, after = (
            [t for t in plan.tests if t.status == "blocked"],
            ["gaps"],
            [o for o in plan.options if o != "--no-format"],
        )
    paths = list(dict.fromkeys(test.spec.lstrip("/") for test in tests))
    if len(paths) > LISTED_SPECS:
        paths = [commonpath(paths) or "."]
    if style.root and style.root.resolve() != style.root.cwd():
        paths = [os.path.normpath(style.root / path) for path in paths]
    words = ["migrate", *before, *(f"./{path}" if path.startswith("-") else path for path in paths), *after]
    return one_line(shlex.join(words)) if paths else ""


def verdict(test: PlannedTest) -> str:
    """What `--verify` found, as the rest of a sentence about the test."""
    assert test.verify
    if test.verify.state != "verified" and not test.output:
        if test.verify.tolerated:
            return "stays in the browser"
        return (
            "fails in the browser"
            if test.verify.original == "failed"
            else "was proven, but the engines now disagree"
        )
    if test.verify.state == "verified":
        return _PROOFS[test.verify.proof]
    is_at_fault = test.verify.original in ("failed", "flaky")
    said = (
        f"has an original that is at fault ({test.verify.original} under Playwright)" if is_at_fault else ""
    )
    return (said or _FAILURES[test.verify.state]) + ("; it stays with Playwright" if test.held_back else "")


def layout_places(plan: Plan) -> list[tuple[str, int, str]]:
    """The file, line and note of each assertion and action that depends on layout."""
    migrated = [test for test in plan.tests if test.status == "migrated"]
    checks = [(a.file, a.line, a.note) for test in migrated for a in test.assertions if a.layout]
    return sorted({*checks, *((a.file, a.line, a.note) for test in migrated for a in test.layout_actions)})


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
    message = "The spec always skips this test." if test.status == "skipped" else "The report gives no cause."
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
    return [t for t in plan.tests if t.verify and t.verify.state != "verified" and not t.verify.tolerated]


def _tally(keys: Iterable[Key], values: Iterable[Key]) -> dict[Key, int]:
    counts = Counter(values)
    return {key: counts[key] for key in keys}


def _listed(counts: dict[Key, int]) -> str:
    return ", ".join(f"{number} {key}" for key, number in counts.items() if number)


def _file_words(total: Counts) -> dict[str, int]:
    words = {"create": "new", "update": "changed", "delete": "removed"}
    return {words.get(action, action): number for action, number in total.files.items()}


def exit_code(plan: Plan, *, check: bool = False, strict: bool = False, proof: bool = False) -> int:
    if plan.errors or any(file.action == "refused" for file in plan.files):
        return 2
    findings = (
        check and any(file.action != "unchanged" for file in plan.files),
        strict and any(test.status == "blocked" for test in plan.tests),
        unverified(plan),
        proof and any(test.verify and test.verify.proof == "none" for test in plan.tests),
    )
    return int(any(findings))
