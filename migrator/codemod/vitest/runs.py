"""The runs of one --verify that have no cached result: the originals, the recording and the replay."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache, cached_property

from msgspec import structs

from migrator.codemod.vitest import cached_verdicts, refused_hosts
from migrator.codemod.vitest.held_back_tests import HeldBackTests
from migrator.codemod.vitest.original_runs import Originals
from migrator.codemod.vitest.runner import SEE_DOCTOR, Vitest
from migrator.codemod.vitest.source_digests import digest, read_sources
from migrator.codemod.vitest.store import OriginalTest, Record, Store
from migrator.codemod.vitest.verdicts import agreement, state_of
from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.errors import InputError
from migrator.model import PlannedTest
from migrator.playwright import environment, toolchain
from migrator.playwright.listing import Lister
from migrator.playwright.options import VerifyOptions
from migrator.project import packages
from migrator.verify.progress import progress


class Runs:
    def __init__(
        self,
        profile: VerifiedApp,
        store: Store,
        tests: Mapping[str, list[PlannedTest]],
        holds: HeldBackTests,
        options: VerifyOptions,
        lister: Lister,
    ) -> None:
        self.profile, self.project, self.store = profile, profile.project, store
        self.tests, self.holds, self.options, self.lister = tests, holds, options, lister
        self.records: dict[str, Record] = {}
        self.ran: set[str] = set()
        self.originals: Originals | None = None
        self._cached_original = cache(self.store.load_original)

    @property
    def vitest(self) -> Vitest:
        return self._tools[0]

    def complete(self, outputs: list[str]) -> None:
        """Runs what these generated files still need for a verdict."""
        vitest, conditions = self._tools
        self.store.files.prepare()
        self._load(outputs, conditions)
        tests = [test for output in outputs for test in self.tests[output]]
        # First, so that the replay can leave out a test whose original is at fault.
        if self.options.proof != "off":
            self.originals = Originals(self.profile, self.store, vitest.node, self.options, self.lister)
            self.originals.run(tests)
        self._record(vitest, [output for output in outputs if output not in self.records], conditions)
        self._replay(vitest, [output for output in outputs if self._awaits_replay(output)])
        if self.originals:
            self.originals.run_again(list(filter(self._is_disputed, tests)))

    @cached_property
    def _tools(self) -> tuple[Vitest, str]:
        """The vitest runner, and a digest of the conditions under which a cached result is valid."""
        root = self.project.root
        node = toolchain.find_node(root)
        if node is None:
            raise InputError(f"--verify needs Node, and no working `node` is on PATH. {SEE_DOCTOR}")
        version = packages.installed_version(root, "vitest")
        if version is None or not toolchain.is_supported_vitest(version):
            found = f"has {version}" if version else "does not have it installed"
            needed = f"vitest {toolchain.oldest_vitest()} or later"
            raise InputError(f"--verify needs {needed}, and the project {found}. {SEE_DOCTOR}")
        settings = environment.settings(self.profile.verify_env())
        tools = (node.version, version, environment.TRACE_VERSION, self.options.allow_network)
        vitest = Vitest(root, node, settings, self.options, self.profile.support_dir)
        return vitest, digest(repr((tools, sorted(settings.items()))))

    def _load(self, outputs: Iterable[str], conditions: str) -> None:
        for output in outputs:
            record = self.store.load(output)
            if record is None or record.conditions != conditions or self.options.fresh:
                continue
            # The whole file runs again: alone, a test could pass that fails after its neighbours.
            if not any(cached_verdicts.is_inconclusive(record, test) for test in self.tests[output]):
                self.records[output] = record

    def _record(self, vitest: Vitest, outputs: list[str], conditions: str) -> None:
        # Recording starts from no snapshots, so that what a test takes today is known in full.
        results = vitest.run(dict.fromkeys(outputs, ""))
        with self.holds.lifted(outputs), progress("Recording", len(outputs)) as finished, closing(results):
            for output, run in results:
                first = structs.replace(
                    refused_hosts.with_steps_searched(run), had_network=self.options.allow_network
                )
                self._cache(output, self.store.new_record(first, conditions, self.tests[output]))
                finished(output)

    def _awaits_replay(self, output: str) -> bool:
        record = self.records[output]
        passed = [test for test in self.tests[output] if not record.first.failure(test.vitest_path)]
        if record.replay is None:
            return bool(passed)
        # The replay may have skipped a test whose original was at fault at the time.
        ran = {run.path for run in record.replay.tests if run.state != "skipped"}
        left_out = {run.path for run in record.replay.tests} - ran
        return any(test.vitest_path in left_out and not self._has_bad_original(test) for test in passed)

    def _has_bad_original(self, test: PlannedTest) -> bool:
        original = self.original_of(test)
        return original is not None and state_of(original.first) != "passed"

    def _replay(self, vitest: Vitest, outputs: list[str]) -> None:
        firsts = {output: self.records[output].first for output in outputs}
        # These tests will be held back, so the others must pass without them.
        bad = {(o, t.vitest_path) for o in outputs for t in self.tests[o] if self._has_bad_original(t)}
        bad |= {(o, test.path) for o, run in firsts.items() for test in run.tests if test.state == "failed"}
        snapshots = {output: run.snapshots for output, run in firsts.items()}
        results = replace(vitest, record=False, skip=sorted(bad)).run(snapshots)
        with self.holds.lifted(outputs), progress("Replaying", len(outputs)) as finished, closing(results):
            for output, run in results:
                replay = structs.replace(refused_hosts.with_steps_searched(run), snapshots="")
                self._cache(output, structs.replace(self.records[output], replay=replay))
                finished(output)

    def original_of(self, test: PlannedTest) -> OriginalTest | None:
        if self.originals:
            return self.originals.of(test)
        # Not running an original does not undo its failure.
        cached = None if self.options.fresh else self._cached_original(test.spec)
        found = cached.tests.get(test.title) if cached else None
        return found if found and found.first.errors else None

    def _is_disputed(self, test: PlannedTest) -> bool:
        output, original = test.output or "", self.original_of(test)
        # A new day changes dates, so a new migrated run gets a new second run too.
        if original is None or (original.second and output not in self.ran):
            return False
        found = agreement(self.store, self.records[output], test, original)
        return bool(found and found.difference)

    def _cache(self, output: str, record: Record) -> None:
        self.records[output] = record
        self.ran.add(output)
        self.store.save(output, record)

    def forget_if_app_changed(self) -> bool:
        ran = self.ran | (self.originals.ran if self.originals else set())
        if not ran or read_sources(self.project.root).app == self.store.sources.app:
            return False
        for path in ran:
            self.store.forget(path)
        return True
