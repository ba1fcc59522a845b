"""Finds a test that kills each mutant, in as few runs as it can."""

import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path
from queue import SimpleQueue
from statistics import mean

from mutation.results import Entry, Results
from mutation.worker import Outcome, Worker
from mutation.workspace import Test

Job = Callable[[Worker, Test], None]
_TIMES_CLEAN_RUN = 5


class Search:
    def __init__(self, work: Path, tests: Sequence[Test], results: Results, jobs: int, limit: float) -> None:
        self._work, self._tests, self._results, self._jobs, self._limit = work, tests, results, jobs, limit
        # By target and name: tests that pass with no mutant on, and those that pass only once in a process.
        self._clean = {("node", name) for name in results.coverage}
        self._single_use: set[tuple[str, str]] = set()

    def measure_coverage(self) -> None:
        """The clean run of the node tests. It also records any snapshots that the checkout lacks."""

        def job(worker: Worker, test: Test) -> None:
            outcome = worker.run(test.at["node"], (), self._limit * 3)
            if imports := worker.reached_on_import - self._results.reached_on_import:
                self._results.add(Entry("imports", mutants=sorted(imports)))
            if outcome.error:
                self._results.add(Entry("unusable", "node", test.name, error=outcome.error))
            else:
                self._clean.add(("node", test.name))
                outcomes[test.name] = outcome

        def save(tests: Iterable[Test]) -> None:
            """Only once the file has ended, and so has written its snapshots."""
            for test in tests:
                if outcome := outcomes.get(test.name):
                    entry = Entry("coverage", "node", test.name, sorted(outcome.reached), "", outcome.seconds)
                    self._results.add(entry)

        outcomes: dict[str, Outcome] = {}
        tests = [test for test in self._usable() if test.name not in self._results.coverage]
        self._each("Clean run", "node", tests, job, after_file=save)

    def hunt(self, mutants: Sequence[int], *, survivors_only: bool) -> None:
        """With `survivors_only`, the DOM target meets no mutant that the node target has killed."""
        results = self._results

        def on_node(worker: Worker, test: Test) -> None:
            pending = self._pending("node", test, (m for m in mutants if m in results.coverage[test.name]))
            new = [mutant for mutant in pending if not results.survived["node", mutant]]
            # Most kills come from the first test. The other mutants will probably survive together.
            for group in (*([mutant] for mutant in new), [m for m in pending if m not in new]):
                self._try(worker, "node", test, group)

        def on_dom(worker: Worker, test: Test, *, waits_for_killer: bool) -> None:
            group = []
            for mutant in self._pending("dom", test, mutants):
                kill = results.kills.get(("node", mutant))
                if kill and survivors_only:
                    continue
                if kill and kill.test == test.name:
                    self._try(worker, "dom", test, [mutant])
                # The UI makes calls of its own, so what the node target missed faces every DOM test.
                elif not kill or (
                    mutant in results.coverage[test.name]
                    and (kill.test in results.survived["dom", mutant] or not waits_for_killer)
                ):
                    group.append(mutant)
            self._try(worker, "dom", test, group)

        def confirm(worker: Worker, test: Test) -> None:
            for mutant in self._unconfirmed(mutants):
                if (kill := results.kills.get(("dom", mutant))) and kill.test == test.name:
                    self._confirm(worker, test, mutant)

        while True:
            self._each("Node target", "node", self._usable(), on_node)
            for waits in (True, False):
                job = partial(on_dom, waits_for_killer=waits)
                self._each("DOM target" if waits else "DOM target, the rest", "dom", self._usable(), job)
            if not self._unconfirmed(mutants):
                return
            self._each("Confirming", "dom", self._tests, confirm)

    def _usable(self) -> list[Test]:
        return [test for test in self._tests if test.name not in self._results.unusable]

    def _unconfirmed(self, mutants: Sequence[int]) -> list[int]:
        killed = self._results.killed
        settled = {*killed("node", mutants), *self._results.confirmed}
        return [mutant for mutant in killed("dom", mutants) if mutant not in settled]

    def _pending(self, target: str, test: Test, mutants: Iterable[int]) -> list[int]:
        results = self._results
        return [
            mutant
            for mutant in mutants
            if (target, mutant) not in results.kills and test.name not in results.survived[target, mutant]
        ]

    def _try(self, worker: Worker, target: str, test: Test, mutants: Sequence[int]) -> None:
        """Runs a test with all of these on. If it fails, each half is tried in turn."""
        mutants = self._pending(target, test, mutants)
        if not mutants or test.name in self._results.unusable:
            return
        outcome = self._checked_run(worker, target, test, mutants)
        if outcome is None:
            return
        if not outcome.error:
            # One mutant may have steered the test past another.
            expected = self._results.coverage[test.name].intersection(mutants)
            hidden = expected - outcome.reached if outcome.reached.intersection(mutants) else set()
            self._results.add(Entry("survived", target, test.name, [m for m in mutants if m not in hidden]))
            self._try(worker, target, test, sorted(hidden))
        elif len(mutants) == 1:
            self._results.add(Entry("killed", target, test.name, mutants, outcome.error))
        else:
            for half in (mutants[::2], mutants[1::2]):
                self._try(worker, target, test, half)

    def _checked_run(self, worker: Worker, target: str, test: Test, mutants: Sequence[int]) -> Outcome | None:
        """A failure counts only if the test passes without the mutants. None if it never does."""
        location, key = test.at[target], (target, test.name)
        limit = self._limit + _TIMES_CLEAN_RUN * self._results.seconds[test.name]
        if key in self._single_use:
            worker.end_process()
        was_fresh = worker.is_fresh_for(location)
        outcome = worker.run(location, mutants, limit)
        if not outcome.error or key in self._single_use:
            return outcome
        # After a crash or a time-out, the control runs in another process and cannot vouch for this one.
        is_same_process = not worker.is_fresh_for(location)
        if not worker.run(location, (), limit).error:
            self._clean.add(key)
            if is_same_process or was_fresh:
                return outcome
        worker.end_process()
        if key not in self._clean:
            error = worker.run(location, (), limit).error
            worker.end_process()
            if error:
                self._results.add(Entry("unusable", target, test.name, error=error))
                return None
            self._clean.add(key)
        if not was_fresh:
            # An earlier run may have spoilt the process.
            outcome = worker.run(location, mutants, limit)
            worker.end_process()
            if not outcome.error and is_same_process:
                self._single_use.add(key)
        return outcome

    def _confirm(self, worker: Worker, test: Test, mutant: int) -> None:
        """In new processes, where no cache that an earlier run filled can hide the mutant."""
        limit = 3 * self._limit
        for target in ("node", "dom"):
            worker.end_process()
            error = worker.run(test.at[target], [mutant], limit).error
            if target == "node" and error:
                self._results.add(Entry("killed", target, test.name, [mutant], error))
                break
            if target == "dom":
                self._results.add(Entry("confirmed" if error else "survived", target, test.name, [mutant]))
        worker.end_process()

    def _each(
        self,
        title: str,
        target: str,
        tests: Sequence[Test],
        job: Job,
        after_file: Callable[[Sequence[Test]], None] | None = None,
    ) -> None:
        """File by file, the cheapest first."""

        def file_of(test: Test) -> str:
            return test.at[target].file

        def run_file(group: list[Test]) -> None:
            worker = idle.get()
            try:
                for test in group:
                    job(worker, test)
                worker.end_process()
                if after_file:
                    after_file(group)
            finally:
                idle.put(worker)

        files = [list(group) for _, group in groupby(sorted(tests, key=file_of), file_of)]
        files.sort(key=lambda group: mean(self._results.seconds.get(test.name, 0) for test in group))
        app, log = self._work / "app", self._work / "vitest.log"
        workers = [Worker(app, log, records=bool(after_file)) for _ in range(self._jobs)]
        idle: SimpleQueue[Worker] = SimpleQueue()
        for worker in workers:
            idle.put(worker)
        pool = ThreadPoolExecutor(self._jobs)
        try:
            for done, _ in enumerate(pool.map(run_file, files), 1):
                print(f"{title}: {done} of {len(files)} files", file=sys.stderr)
        finally:
            for worker in workers:
                worker.stop()
            pool.shutdown(cancel_futures=True)
            for worker in workers:
                worker.close()
