"""One --verify: run the originals, record and replay the migrated tests, compare, and write snapshots."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import dropwhile

from msgspec import structs

from migrator.codemod.output.writer import Writer
from migrator.codemod.reader.suite_files import exclusion_of
from migrator.codemod.vitest import network, records, snapfile
from migrator.codemod.vitest.app import VerifiedApp
from migrator.codemod.vitest.holds import Holds
from migrator.codemod.vitest.judge import Judge, agreement, state_of
from migrator.codemod.vitest.originals import Originals
from migrator.codemod.vitest.runner import NOT_INCLUDED, SEE_DOCTOR, Vitest
from migrator.codemod.vitest.snapshots import Snapshots
from migrator.codemod.vitest.sources import digest, read_sources
from migrator.codemod.vitest.store import OriginalTest, Record, Store
from migrator.errors import InputError
from migrator.model import Plan, PlannedTest, Problem, Verification
from migrator.playwright import environment, toolchain
from migrator.playwright.listing import Lister, Listing, list_suite
from migrator.playwright.options import VerifyOptions
from migrator.playwright.outcomes import TestPath
from migrator.project import packages
from migrator.project.masking.reports import masked
from migrator.verify.progress import progress

_LEFT_OUT = "it leaves them out. Look for a `.only`, or a filter in its config."


def lister_for(profile: VerifiedApp, options: VerifyOptions) -> Lister:
    """One listing serves a whole run. It is taken in the user's environment where that matters."""
    has_originals = options.proof != "off" and not profile.original_obstacle()

    def listing() -> Listing:
        is_users = has_originals or exclusion_of(profile.project).is_computed
        return list_suite(profile.project, None if is_users else profile.verify_env())

    return cache(listing)


def verify(profile: VerifiedApp, plan: Plan, options: VerifyOptions, lister: Lister | None = None) -> Plan:
    """Fills in `verify` for each migrated test. The plan's files must already be written."""
    session = Session(profile, plan, options, lister or lister_for(profile, options))
    mask = session.store.mask
    mask.learn(password for test in plan.tests for password in test.passwords)
    try:
        checked = session.run()
    except InputError as error:
        raise InputError(mask.text(error.message), error.file, error.line) from None
    finally:
        session.store.files.mask_again()
    return masked(checked, profile.project.root)


class Session:
    def __init__(self, profile: VerifiedApp, plan: Plan, options: VerifyOptions, lister: Lister) -> None:
        self.lister = lister
        self.project = profile.project
        self.plan = plan
        self.options = options
        self.profile = profile
        self.store = Store(self.project.root)
        self.tests = records.by_output(plan)
        self.holds = Holds(self.project, self.tests)
        self.records: dict[str, Record] = {}
        self.ran: set[str] = set()
        self.originals: Originals | None = None
        self._kept_original = cache(self.store.load_original)
        self.verdicts: dict[tuple[str | None, TestPath], Verification] = {}
        self.errors = list(plan.errors)
        self.notices = list(plan.notices)

    def run(self) -> Plan:
        outputs = []
        for output in self.tests:
            if cause := records.not_as_planned(self.store, self.plan, output):
                self._fail(output, cause)
            else:
                outputs.append(output)
        if outputs:
            vitest, conditions = self._find_vitest()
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
                self._report_unrun(self.originals, tests)
                self.notices += dict.fromkeys(self.originals.warnings)
            self._forget_if_app_changed()
        for output in outputs:
            try:
                self._settle(output)
            except InputError as error:
                self.errors.append(Problem(error.file, error.line, error.message))
                self._fail(output, str(error))
        while outputs := [output for output in outputs if self._hold_back(output)]:
            self._confirm(vitest, outputs)
        firsts = [record.first for record in self.records.values()]
        if any(run.errors or any(test.hook_errors for test in run.tests) for run in firsts):
            self.notices.append(f"Some tests could not be loaded or set up. {SEE_DOCTOR}")
        self._report_refusals()
        plan = self.holds.shown(records.with_verdicts(self.plan, self.verdicts))
        return replace(plan, errors=tuple(self.errors), notices=tuple(self.notices))

    def _find_vitest(self) -> tuple[Vitest, str]:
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
            if not any(records.is_inconclusive(record, test) for test in self.tests[output]):
                self.records[output] = record

    def _record(self, vitest: Vitest, outputs: list[str], conditions: str) -> None:
        # Recording starts from no snapshots, so that what a test takes today is known in full.
        results = vitest.run(dict.fromkeys(outputs, ""))
        with self.holds.lifted(outputs), progress("Recording", len(outputs)) as finished, closing(results):
            for output, run in results:
                first = structs.replace(
                    network.with_steps_searched(run), had_network=self.options.allow_network
                )
                self._keep(output, self.store.new_record(first, conditions, self.tests[output]))
                finished(output)

    def _awaits_replay(self, output: str) -> bool:
        record = self.records[output]
        passed = [test for test in self.tests[output] if not record.first.failure(test.vitest_path)]
        if record.replay is None:
            return bool(passed)
        # It was left out, because its original was at fault at the time.
        ran = {run.path for run in record.replay.tests if run.state != "skipped"}
        left_out = {run.path for run in record.replay.tests} - ran
        return any(test.vitest_path in left_out and not self._has_bad_original(test) for test in passed)

    def _has_bad_original(self, test: PlannedTest) -> bool:
        original = self._original(test)
        return original is not None and state_of(original.first) != "passed"

    def _replay(self, vitest: Vitest, outputs: list[str]) -> None:
        firsts = {output: self.records[output].first for output in outputs}
        # These will be held back, so the others must pass without them.
        bad = {(o, t.vitest_path) for o in outputs for t in self.tests[o] if self._has_bad_original(t)}
        bad |= {(o, test.path) for o, run in firsts.items() for test in run.tests if test.state == "failed"}
        snapshots = {output: run.snapshots for output, run in firsts.items()}
        results = replace(vitest, record=False, skip=sorted(bad)).run(snapshots)
        with self.holds.lifted(outputs), progress("Replaying", len(outputs)) as finished, closing(results):
            for output, run in results:
                replay = structs.replace(network.with_steps_searched(run), snapshots="")
                self._keep(output, structs.replace(self.records[output], replay=replay))
                finished(output)

    def _original(self, test: PlannedTest) -> OriginalTest | None:
        if self.originals:
            return self.originals.of(test)
        # Not running an original does not undo its failure.
        kept = None if self.options.fresh else self._kept_original(test.spec)
        found = kept.tests.get(test.title) if kept else None
        return found if found and found.first.errors else None

    def _is_disputed(self, test: PlannedTest) -> bool:
        output, original = test.output or "", self._original(test)
        # A new day changes dates, so a new migrated run gets a new second run too.
        if original is None or (original.second and output not in self.ran):
            return False
        found = agreement(self.store, self.records[output], test, original)
        return bool(found and found.difference)

    def _report_unrun(self, originals: Originals, tests: list[PlannedTest]) -> None:
        if unrun := sum(originals.of(test) is None for test in tests):
            is_all = unrun == len(tests)
            which = "The originals" if is_all else f"{unrun} of the originals"
            cause = originals.obstacle or _LEFT_OUT
            self.notices.append(f"{which} did not run under Playwright, so they prove nothing: {cause}")

    def _report_refusals(self) -> None:
        verified = [key for key, verdict in self.verdicts.items() if verdict.state == "verified"]
        runs = [run for output, path in verified for run in self.records[output or ""].first.named(path)]
        if notice := network.background_notice(runs):
            self.notices.append(notice)

    def _keep(self, output: str, record: Record) -> None:
        self.records[output] = record
        self.ran.add(output)
        self.store.save(output, record)

    def _forget_if_app_changed(self) -> None:
        ran = self.ran | (self.originals.ran if self.originals else set())
        if ran and read_sources(self.project.root).app != self.store.sources.app:
            for path in ran:
                self.store.forget(path)
            self.notices.append(
                "The checkout changed while the tests ran, so their results are not kept. "
                "If the tests write files into it, add those to .gitignore."
            )

    def _settle(self, output: str) -> None:
        record = self.records[output]
        rewritten = any(f.path == output and f.action in ("create", "update") for f in self.plan.files)
        snapshots = Snapshots(self.store, output, record.first, rewritten=rewritten)
        judge = Judge(self.profile, self.store, record, snapshots)
        for test in self.tests[output]:
            original = self._original(test)
            has_run = self.originals is not None and test.spec in self.originals.ran
            kept = output not in self.ran or (original is not None and not has_run)
            self.verdicts[output, test.vitest_path] = replace(judge.verdict(test, original), kept=kept)
        if snapshots.path:
            snapshots.save_origins()
        if snapshots.entries == snapshots.on_disk:
            return
        if snapshots.entries:
            Writer(self.project).write(snapshots.path, snapfile.render(snapshots.entries))
        else:
            Writer(self.project).delete(snapshots.path)
        if any(snapshots.entries.get(key, old) != old for key, old in snapshots.on_disk.items()):
            self.notices.append(f"{snapshots.path} was recorded anew, because its test file changed.")
        if snapshots.obsolete:
            keys = ", ".join(map(repr, sorted(snapshots.obsolete)))
            self.notices.append(f"Removed from {snapshots.path}, since no test takes them: {keys}.")

    def _hold_back(self, output: str) -> bool:
        """Returns whether a verified test now runs without an earlier one for the first time."""
        record, tests = self.records[output], self.tests[output]
        good = {t.vitest_path for t in tests if self.verdicts[output, t.vitest_path].state == "verified"}
        bad = [test.vitest_path for test in tests if test.vitest_path not in good]
        is_unloadable = not record.first.tests and set(record.first.errors) - {NOT_INCLUDED}
        stand_in = "vitest" if is_unloadable else ""
        is_new = self.holds.settle(output, [*map(" > ".join, good)], [*map(" > ".join, bad)], stand_in)
        ran = [run.path for run in record.replay.tests if run.state != "skipped"] if record.replay else []
        return is_new and any(path in good for path in dropwhile(lambda path: path not in bad, ran))

    def _confirm(self, vitest: Vitest, outputs: list[str]) -> None:
        """Runs the files as they are left, since a test may need one that is now held back."""
        results = replace(vitest, record=False).run({o: self.records[o].first.snapshots for o in outputs})
        with progress("Confirming", len(outputs)) as finished, closing(results):
            for output, run in results:
                for key in ((output, test.vitest_path) for test in self.tests[output]):
                    if self.verdicts[key].state == "verified" and (failure := run.failure(key[1])):
                        message = f"Fails without an earlier test, which is held back: {failure}"
                        self.verdicts[key] = replace(
                            self.verdicts[key], state="failed", proof="none", message=message
                        )
                finished(output)

    def _fail(self, output: str, message: str) -> None:
        for test in self.tests[output]:
            self.verdicts[output, test.vitest_path] = Verification("failed", 0, message=message)
