"""Decides what two runs of a test prove."""

import difflib
from dataclasses import dataclass

from migrator.model import Baseline, BaselineResult, PlannedTest, Verification, VerifyState
from migrator.runners.outcomes import BaselineUse, FileRun
from migrator.verify import snapfile
from migrator.verify.app import VerifiedApp
from migrator.verify.snapshots import Snapshots, read_text
from migrator.verify.store import Record, Store


@dataclass(frozen=True)
class Judge:
    """Gives verdicts on the tests of one output, and settles `snapshots.entries` to match."""

    profile: VerifiedApp
    store: Store
    record: Record
    snapshots: Snapshots

    def verdict(self, test: PlannedTest) -> Verification:
        path, first = test.vitest_path, self.record.first
        runs = first.named(path)
        uses = {use.path: use for run in runs for use in run.baselines}
        baselines = [self._used(use) for use in uses.values()]

        def verdict(state: VerifyState, message: str = "") -> Verification:
            return Verification(state, round(sum(run.seconds for run in runs), 3), tuple(baselines), message)

        if failure := first.failure(path):
            return verdict("differs" if _differing(baselines) else "failed", failure)

        recorded = self.snapshots.recorded(path)
        planned = [baseline for baseline in test.baselines if baseline.snapshot_key]
        baselines += [
            self._compared(b, recorded[b.snapshot_key]) for b in planned if b.snapshot_key in recorded
        ]
        missing = [baseline.snapshot_key for baseline in planned if baseline.snapshot_key not in recorded]
        replay = self.record.replay or FileRun(errors=("The test was not replayed.",))

        if missing:
            self.snapshots.withdraw(path)
            return verdict("failed", f"The test never took the snapshot {missing[0]!r}.")
        if _differing(baselines):
            self.snapshots.withdraw(path)
        if failure := replay.failure(path):
            return verdict("flaky", f"Passed when recorded, failed on replay: {failure}")
        if any(run.retried for run in runs + replay.named(path)):
            return verdict("flaky", "Passed only on a retry.")
        if any(use.state == "differs" for run in replay.named(path) for use in run.baselines):
            return verdict("flaky", "Disagreed with a Playwright baseline on replay.")
        if differing := _differing(baselines):
            return verdict("differs", f"Disagrees with the Playwright baseline {differing[0].path}.")
        if broken := self.snapshots.broken(path):
            return verdict("failed", self._regression(broken[0], recorded[broken[0]]))
        self.snapshots.accept(path)
        return verdict("verified")

    def _compared(self, baseline: Baseline, value: str) -> BaselineResult:
        if not (self.store.root / baseline.path).is_file():
            return BaselineResult(baseline.path, "absent")
        text = read_text(self.store, baseline.path)
        expected, actual = self.profile.comparable(baseline.comparison, text, snapfile.plain(value))
        if expected == actual:
            return BaselineResult(baseline.path, "matches")
        return BaselineResult(baseline.path, "differs", _diff(baseline.path, expected, actual))

    def _used(self, use: BaselineUse) -> BaselineResult:
        if use.state != "differs" or use.actual is None or not (self.store.root / use.path).is_file():
            return BaselineResult(use.path, use.state)
        return BaselineResult(
            use.path, "differs", _diff(use.path, read_text(self.store, use.path), use.actual)
        )

    def _regression(self, key: str, value: str) -> str:
        path = self.snapshots.path
        return (
            f"No longer matches its recorded snapshot {key!r}. "
            "If the change is intended, update the snapshot with `vitest run -u`.\n"
            + _diff(path, snapfile.plain(self.snapshots.on_disk[key]), snapfile.plain(value))
        )


def _differing(baselines: list[BaselineResult]) -> list[BaselineResult]:
    return [baseline for baseline in baselines if baseline.state == "differs"]


def _diff(path: str, expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), path, "migrated test", lineterm="")
    return "\n".join(lines) + "\n"
