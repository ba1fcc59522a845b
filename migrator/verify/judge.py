"""Decides what two runs of a test prove."""

import difflib
from dataclasses import dataclass

from migrator.errors import InputError
from migrator.model import Baseline, BaselineResult, PlannedTest, Proof, Verification, VerifyState
from migrator.runners.outcomes import BaselineUse, FileRun
from migrator.verify import snapfile
from migrator.verify.app import VerifiedApp
from migrator.verify.snapshots import Snapshots
from migrator.verify.store import Record, Store


@dataclass(frozen=True)
class Judge:
    """Gives verdicts on the tests of one output, and settles `snapshots.entries` to match."""

    profile: VerifiedApp
    store: Store
    record: Record
    snapshots: Snapshots

    def verdict(self, test: PlannedTest) -> Verification:
        try:
            return self._verdict(test)
        except InputError as error:
            return Verification("failed", 0, message=str(error))

    def _verdict(self, test: PlannedTest) -> Verification:
        path, first = test.vitest_path, self.record.first
        runs = first.named(path)
        uses = {use.path: use for run in runs for use in run.baselines}
        baselines = [self._used(use) for use in uses.values()]

        def verdict(state: VerifyState, message: str = "", proof: Proof = "none") -> Verification:
            seconds = round(sum(run.seconds for run in runs), 3)
            return Verification(state, seconds, tuple(baselines), message, proof)

        if failure := first.failure(path):
            return verdict("differs" if self._objection(baselines) else "failed", failure)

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
        self.snapshots.accept(path)
        matched = baselines and all(baseline.state == "matches" for baseline in baselines)
        return verdict("verified", proof="baselines" if matched else "none")

    def _objection(self, baselines: list[BaselineResult]) -> str:
        for baseline in baselines:
            if baseline.state == "differs":
                return f"Disagrees with the Playwright baseline {baseline.path}."
            if baseline.state == "absent" and not self.profile.ignores_snapshots:
                return (
                    f"There is no Playwright baseline at {baseline.path}, so nothing says what the test "
                    "should see. Record it with `playwright test --update-snapshots`."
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
        return BaselineResult(use.path, "differs", _diff(use.path, self._read(use.path), use.actual))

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


def _diff(path: str, expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), path, "migrated test", lineterm="")
    return "\n".join(lines) + "\n"
