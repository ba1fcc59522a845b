"""One --verify: turns the runs into verdicts, writes snapshots, and holds back what did not verify."""

from contextlib import closing
from dataclasses import replace
from functools import cache
from itertools import dropwhile

from migrator.codemod.output.writer import Writer
from migrator.codemod.reader.suite_files import exclusion_of
from migrator.codemod.vitest import cached_verdicts, refused_hosts, snapfile
from migrator.codemod.vitest.held_back_tests import HeldBackTests
from migrator.codemod.vitest.original_runs import Originals
from migrator.codemod.vitest.runner import SEE_DOCTOR
from migrator.codemod.vitest.runs import Runs
from migrator.codemod.vitest.snapshots import Snapshots
from migrator.codemod.vitest.store import Store
from migrator.codemod.vitest.verdicts import VerdictMaker
from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.errors import InputError
from migrator.model import Plan, PlannedTest, Problem, Verification
from migrator.playwright.listed_tests import Listing
from migrator.playwright.listing import Lister, list_suite
from migrator.playwright.options import VerifyOptions
from migrator.playwright.run_results import TestPath
from migrator.project.masking.reports import masked
from migrator.verify.progress import progress

_LEFT_OUT = "Playwright leaves them out. Look for a `.only`, or a filter in Playwright's config."


def lister_for(profile: VerifiedApp, options: VerifyOptions) -> Lister:
    """Lists the suite once for a whole run, in the user's environment where that matters."""
    has_originals = options.proof != "off" and not profile.why_originals_cannot_run()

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
        self.project = profile.project
        self.plan = plan
        self.profile = profile
        self.store = Store(self.project.root)
        self.tests = cached_verdicts.by_output(plan)
        self.holds = HeldBackTests(self.project, self.tests)
        self.runs = Runs(profile, self.store, self.tests, self.holds, options, lister)
        self.verdicts: dict[tuple[str | None, TestPath], Verification] = {}
        self.errors = list(plan.errors)
        self.notices = list(plan.notices)

    def run(self) -> Plan:
        outputs = []
        for output in self.tests:
            if cause := cached_verdicts.not_as_planned(self.store, self.plan, output):
                self._fail(output, cause)
            else:
                outputs.append(output)
        if outputs:
            self._run(outputs)
        for output in outputs:
            try:
                self._decide(output)
            except InputError as error:
                self.errors.append(Problem(error.file, error.line, error.message))
                self._fail(output, str(error))
        while outputs := [output for output in outputs if self._hold_back(output)]:
            self._confirm(outputs)
        firsts = [record.first for record in self.runs.records.values()]
        if any(run.errors or any(test.hook_errors for test in run.tests) for run in firsts):
            self.notices.append(f"Some tests could not be loaded or set up. {SEE_DOCTOR}")
        self._report_refusals()
        plan = self.holds.shown(cached_verdicts.with_verdicts(self.plan, self.verdicts))
        return replace(plan, errors=tuple(self.errors), notices=tuple(self.notices))

    def _run(self, outputs: list[str]) -> None:
        self.runs.complete(outputs)
        if originals := self.runs.originals:
            self._report_unrun(originals, [test for output in outputs for test in self.tests[output]])
            self.notices += dict.fromkeys(originals.warnings)
        if self.runs.forget_if_app_changed():
            self.notices.append(
                "The checkout changed while the tests ran, so their results are not cached. "
                "If the tests write files into it, add those to .gitignore."
            )

    def _report_unrun(self, originals: Originals, tests: list[PlannedTest]) -> None:
        if unrun := sum(originals.of(test) is None for test in tests):
            is_all = unrun == len(tests)
            which = "The originals" if is_all else f"{unrun} of the originals"
            cause = originals.why_unrun or _LEFT_OUT
            self.notices.append(f"{which} did not run under Playwright, so they prove nothing: {cause}")

    def _report_refusals(self) -> None:
        verified = [key for key, verdict in self.verdicts.items() if verdict.state == "verified"]
        runs = [run for output, path in verified for run in self.runs.records[output or ""].first.named(path)]
        if notice := refused_hosts.background_notice(runs):
            self.notices.append(notice)

    def _decide(self, output: str) -> None:
        record = self.runs.records[output]
        rewritten = any(f.path == output and f.action in ("create", "update") for f in self.plan.files)
        snapshots = Snapshots(self.store, output, record.first, rewritten=rewritten)
        maker = VerdictMaker(self.profile, self.store, record, snapshots)
        for test in self.tests[output]:
            original = self.runs.original_of(test)
            has_run = self.runs.originals is not None and test.spec in self.runs.originals.ran
            kept = output not in self.runs.ran or (original is not None and not has_run)
            self.verdicts[output, test.vitest_path] = replace(maker.verdict(test, original), kept=kept)
        if snapshots.path:
            snapshots.save_origins()
        if snapshots.entries == snapshots.on_disk:
            return
        if snapshots.entries:
            Writer(self.project).write(snapshots.path, snapfile.render(snapshots.entries))
        else:
            Writer(self.project).delete(snapshots.path)
        if any(snapshots.entries.get(key, old) != old for key, old in snapshots.on_disk.items()):
            self.notices.append(f"{snapshots.path} was recorded again, because its test file changed.")
        if snapshots.obsolete:
            keys = ", ".join(map(repr, sorted(snapshots.obsolete)))
            self.notices.append(f"Removed from {snapshots.path}, as obsolete: {keys}.")

    def _hold_back(self, output: str) -> bool:
        """Returns whether a verified test now runs without an earlier test for the first time."""
        record, tests = self.runs.records[output], self.tests[output]
        good = {t.vitest_path for t in tests if self.verdicts[output, t.vitest_path].state == "verified"}
        bad = [test.vitest_path for test in tests if test.vitest_path not in good]
        is_unloadable = not record.first.tests and record.first.errors and record.first.is_included
        stand_in = "vitest" if is_unloadable else ""
        is_new = self.holds.update(output, [*map(" > ".join, good)], [*map(" > ".join, bad)], stand_in)
        ran = [run.path for run in record.replay.tests if run.state != "skipped"] if record.replay else []
        return is_new and any(path in good for path in dropwhile(lambda path: path not in bad, ran))

    def _confirm(self, outputs: list[str]) -> None:
        """Runs the files in their final state, since a test may depend on a test that is now held back."""
        results = replace(self.runs.vitest, record=False).run(
            {o: self.runs.records[o].first.snapshots for o in outputs}
        )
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
