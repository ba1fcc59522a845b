"""Decides what the runs of a test and of its original prove."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import convert, structs, to_builtins

from migrator.codemod.output.stamp import without_stamp
from migrator.codemod.vitest import refused_hosts, snapfile
from migrator.codemod.vitest.snapshots import Snapshots
from migrator.codemod.vitest.store import OriginalTest, Record, Store
from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.errors import InputError
from migrator.model import (
    Baseline,
    BaselineResult,
    OriginalState,
    PlannedTest,
    Proof,
    Verification,
    VerifyState,
)
from migrator.playwright.run_results import BaselineUse, FileRun, Step, TestRun, Trace
from migrator.project.files import read_exactly
from migrator.verify.step_comparison import Agreement, Comparison

_AGAIN = "This result is cached until something changes; --fresh runs the original again."
_FAULTS = {
    "failed": f"it fails under Playwright. {_AGAIN}",
    "flaky": f"it is flaky under Playwright, and passed only on a retry. {_AGAIN}",
    "skipped": "Playwright skips it, so nothing shows that it passes.",
}
_NOT_TRACED = (
    "The original passes, but the steps could not be traced, so they were not compared. "
    "If the runtime is older than the tool, `migrate init --install` upgrades it."
)


@dataclass(frozen=True)
class VerdictMaker:
    """Gives verdicts on the tests of one output, and updates `snapshots.entries` to match."""

    profile: VerifiedApp
    store: Store
    record: Record
    snapshots: Snapshots

    def verdict(self, test: PlannedTest, original: OriginalTest | None) -> Verification:
        try:
            verdict = self._alone(test)
        except InputError as error:
            verdict = Verification("failed", 0, message=str(error))
        verdict = self._beside(verdict, test, original) if original else verdict
        verdict = verdict if self.record.first.had_network else self._offline(verdict, test)
        if verdict.state == "verified":
            self.snapshots.accept(test.vitest_path)
        return verdict

    def _offline(self, verdict: Verification, test: PlannedTest) -> Verification:
        path, first, replay = test.vitest_path, self.record.first, self.record.replay
        runs = [*first.named(path), *(replay.named(path) if replay else ())]
        if verdict.state != "verified":
            note = refused_hosts.refusal_note(runs)
            return replace(verdict, message="\n".join(filter(None, (verdict.message, note))))
        cause = refused_hosts.lost_subject(test, runs, self.snapshots.recorded(path).values())
        return replace(verdict, state="failed", proof="none", message=cause) if cause else verdict

    def _beside(self, verdict: Verification, test: PlannedTest, original: OriginalTest) -> Verification:
        run, state = original.first, state_of(original.first)
        verdict = replace(verdict, original=state, original_seconds=round(run.seconds, 3))

        def refused(ours: VerifyState, *lines: str) -> Verification:
            return replace(verdict, state=ours, proof="none", message="\n".join(lines))

        if state != "passed":
            fault = (f"The original is at fault: {_FAULTS[state]}", *run.errors)
            if failure := self.record.first.failure(test.vitest_path):
                return refused(verdict.state, *fault, f"The migrated test does not pass either: {failure}")
            return refused("flaky" if state == "flaky" else "differs", *fault)
        if verdict.state != "verified":
            return verdict
        found = agreement(self.store, self.record, test, original)
        if found is None:
            return replace(verdict, message=_NOT_TRACED)
        if found.difference:
            return refused("differs", found.difference)
        if found.steps < found.of:
            message = (
                f"Compared {found.steps} of the original's {found.of} steps. Rules or glue replace the rest."
            )
            verdict = replace(verdict, message=message)
        return replace(verdict, proof="original", steps=found.steps)

    def _alone(self, test: PlannedTest) -> Verification:
        path, first = test.vitest_path, self.record.first
        runs = first.named(path)
        uses = {use.path: use for run in runs for use in run.baselines}
        baselines = [self._used(use) for use in uses.values()]

        def verdict(state: VerifyState, message: str = "", proof: Proof = "none") -> Verification:
            seconds = round(sum(run.seconds for run in runs), 3)
            return Verification(state, seconds, tuple(baselines), message, proof)

        recorded = self.snapshots.taken(path)
        planned = list(_planned_baselines(test, recorded))
        compared = [
            self._compared(b, recorded[b.snapshot_key]) for b in planned if b.snapshot_key in recorded
        ]
        if failure := first.failure(path):
            # An assertion that was read from a baseline fails when that baseline differs.
            baselines += [baseline for baseline in compared if baseline.state == "differs"]
            return verdict("differs" if self._objection(baselines) else "failed", failure)

        baselines += compared
        missing = [baseline.snapshot_key for baseline in planned if baseline.snapshot_key not in recorded]
        replay = self.record.replay or FileRun(errors=("The test was not replayed.",))

        if missing:
            self.snapshots.withdraw(path)
            return verdict("failed", f"The test never took the snapshot {missing[0]!r}.")
        if objection := self._objection(baselines):
            self.snapshots.withdraw(path)
        if failure := replay.failure(path):
            return verdict("flaky", f"Passed when recorded, failed on replay: {failure}")
        if any(run.retried for run in runs + replay.named(path)):
            return verdict("flaky", "Passed only on a retry.")
        if any(use.state == "differs" for run in replay.named(path) for use in run.baselines):
            return verdict("flaky", "Disagreed with a Playwright baseline on replay.")
        if objection:
            return verdict("differs", objection)
        if broken := self.snapshots.broken(path):
            return verdict("failed", self._regression(broken[0], recorded[broken[0]]))
        matched = baselines and all(baseline.state == "matches" for baseline in baselines)
        return verdict("verified", proof="baselines" if matched else "none")

    def _objection(self, baselines: list[BaselineResult]) -> str:
        for baseline in baselines:
            if baseline.state == "differs":
                return f"Disagrees with the Playwright baseline {baseline.path}."
            if baseline.state == "absent" and not self.profile.ignores_snapshots:
                return (
                    f"There is no Playwright baseline at {baseline.path}, so nothing says what the test "
                    "should see. Record the baseline with `playwright test --update-snapshots`."
                )
        return ""

    def _compared(self, baseline: Baseline, value: str) -> BaselineResult:
        if not (self.store.root / baseline.path).is_file():
            return BaselineResult(baseline.path, "absent")
        text = self._read(baseline.path)
        expected, actual = self.profile.comparable(baseline.comparison, text, snapfile.plain(value))
        if expected == actual:
            return BaselineResult(baseline.path, "matches")
        return BaselineResult(baseline.path, "differs", _diff(baseline.path, expected, actual))

    def _used(self, use: BaselineUse) -> BaselineResult:
        if use.state != "differs" or use.actual is None or not (self.store.root / use.path).is_file():
            return BaselineResult(use.path, use.state)
        return BaselineResult(
            use.path,
            "differs",
            _diff(use.path, *map(self.store.mask.known_in, (self._read(use.path), use.actual))),
        )

    def _read(self, baseline: str) -> str:
        try:
            # Playwright, too, decodes whatever bytes it finds.
            return (self.store.root / baseline).read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", baseline) from error

    def _regression(self, key: str, value: str) -> str:
        path = self.snapshots.path
        return (
            f"No longer matches its recorded snapshot {key!r}. "
            "If the change is intended, update the snapshot with `vitest run -u`.\n"
            + _diff(path, snapfile.plain(self.snapshots.on_disk[key]), snapfile.plain(value))
        )


def _planned_baselines(test: PlannedTest, taken: Collection[str]) -> Iterator[Baseline]:
    """A file that an earlier version released has no unmasked snapshots: its plain ones are complete."""
    for index, baseline in enumerate(test.baselines, 1):
        own = f"{' > '.join(test.vitest_path)} {index}"
        if baseline.snapshot_key:
            is_whole = baseline.snapshot_key not in taken and own in taken
            yield replace(baseline, snapshot_key=own) if is_whole else baseline


def agreement(store: Store, record: Record, test: PlannedTest, original: OriginalTest) -> Agreement | None:
    """None unless both sides passed and were traced."""
    path = test.vitest_path
    ours = _traces([*record.first.named(path), *(record.replay.named(path) if record.replay else ())])
    if len(ours) != 2 or (test.target == "dom" and not ours[0].has_page):
        return None
    if state_of(original.first) != "passed" or original.first.trace is None:
        return None
    theirs = [
        structs.replace(trace, steps=_shifted(trace.steps, test.line - original.line))
        for trace in _traces([original.first, original.second])
    ]
    output = without_stamp(read_exactly(store.root / (test.output or "")))
    # A cached run is masked, so a new run must be masked too.
    masked = convert(store.mask.run(to_builtins([theirs, ours])), list[list[Trace]])
    return Comparison(test, output, whole_app=False).of(*masked)


def _traces(runs: Sequence[TestRun | None]) -> list[Trace]:
    return [run.trace for run in runs if run and run.state == "passed" and run.trace is not None]


def _shifted(steps: Sequence[Step], lines: int) -> tuple[Step, ...]:
    return tuple(
        structs.replace(s, line=s.line and s.line + lines, inner=_shifted(s.inner, lines)) for s in steps
    )


def state_of(run: TestRun) -> OriginalState:
    if run.state == "passed":
        return "flaky" if run.retried else "passed"
    return "failed" if run.errors else "skipped"


def _diff(path: str, expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), path, "migrated test", lineterm="")
    return "\n".join(lines) + "\n"
