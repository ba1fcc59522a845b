"""Verdicts from cached results alone, without running a test."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from msgspec import structs

from migrator.codemod.vitest.snapshots import Snapshots
from migrator.codemod.vitest.source_digests import body_digest
from migrator.codemod.vitest.store import Record, Store
from migrator.codemod.vitest.verdicts import VerdictMaker
from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.errors import InputError
from migrator.model import Plan, PlannedTest, Verification
from migrator.playwright.run_results import TestPath
from migrator.project.checkout import Project

# By output and vitest path.
Verdicts = Mapping[tuple[str | None, TestPath], Verification]


def current(profile: VerifiedApp, plan: Plan) -> Plan:
    """Fills in `verify` where a cached result is still valid, and clears it elsewhere."""
    store = Store(profile.project.root)
    verdicts: dict[tuple[str | None, TestPath], Verification] = {}
    for output, tests in by_output(plan).items():
        record = None if not_as_planned(store, plan, output) else store.load(output)
        if record is None:
            continue
        try:
            snapshots = Snapshots(store, output, record.first, rewritten=False)
            maker = VerdictMaker(profile, store, record, snapshots)
            original = store.load_original(tests[0].spec)
            for path, test in ((test.vitest_path, test) for test in tests if has_verdict(record, test)):
                verdict = maker.verdict(test, original.tests.get(test.title) if original else None)
                # Without its snapshots in the checkout, the migrated test would check nothing.
                written = snapshots.recorded(path).items() <= snapshots.on_disk.items()
                if verdict.state != "verified" or (written and not snapshots.obsolete and not test.held_back):
                    verdicts[output, path] = replace(verdict, kept=True)
        except InputError:
            continue  # An unreadable snapshot proves nothing; --verify names it.
    return with_verdicts(plan, verdicts)


@contextmanager
def preserved(project: Project) -> Iterator[None]:
    """Keeps cached results valid across a change that no migrated test can see, such as a prune."""
    store = Store(project.root)
    originals = store.originals()
    yield
    after = Store(project.root)
    if after.sources.app != store.sources.app:
        store.carry_over(after.sources.app)
    for original in originals:
        after.save_original(
            structs.replace(after.new_original(original.spec, original.conditions), tests=original.tests)
        )


def by_output(plan: Plan) -> dict[str, list[PlannedTest]]:
    outputs: dict[str, list[PlannedTest]] = {}
    for test in plan.tests:
        if test.status == "migrated" and test.output:
            outputs.setdefault(test.output, []).append(test)
    return outputs


def not_as_planned(store: Store, plan: Plan, output: str) -> str:
    """Why the file on disk cannot stand for the plan's tests; empty if it can."""
    if not store.body(output):
        return f"Not run: {output} does not exist."
    planned = next((file for file in plan.files if file.path == output and file.action != "unchanged"), None)
    if planned and body_digest(planned.content.encode("utf-8", "surrogateescape")) != store.body(output):
        return f"Not run: {output} is not what this run would write."
    return ""


def awaits_replay(record: Record, test: PlannedTest) -> bool:
    return record.replay is None and not record.first.failure(test.vitest_path)


def is_inconclusive(record: Record, test: PlannedTest) -> bool:
    path = test.vitest_path
    if record.first.failure(path) or record.replay is None:
        return record.first.inconclusive(path)
    return record.replay.inconclusive(path)


def has_verdict(record: Record, test: PlannedTest) -> bool:
    return not (awaits_replay(record, test) or is_inconclusive(record, test))


def with_verdicts(plan: Plan, verdicts: Verdicts) -> Plan:
    tests = (replace(test, verify=verdicts.get((test.output, test.vitest_path))) for test in plan.tests)
    return replace(plan, tests=tuple(tests))
