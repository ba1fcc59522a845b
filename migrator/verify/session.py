"""One --verify: record what has no kept result, replay it, compare, and write the snapshots that held."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from msgspec import structs

from migrator.errors import InputError
from migrator.model import Plan, Problem, Verification
from migrator.output.writer import Writer
from migrator.project import packages
from migrator.runners import environment, toolchain
from migrator.runners.options import VerifyOptions
from migrator.runners.outcomes import TestPath
from migrator.runners.vitest import SEE_DOCTOR, Vitest
from migrator.verify import records, snapfile
from migrator.verify.app import VerifiedApp
from migrator.verify.judge import Judge
from migrator.verify.progress import progress
from migrator.verify.snapshots import Snapshots
from migrator.verify.sources import digest, read_sources
from migrator.verify.store import Record, Store


def verify(profile: VerifiedApp, plan: Plan, options: VerifyOptions) -> Plan:
    """Fills in `verify` for each migrated test. The plan's files must already be written."""
    return Session(profile, plan, options).run()


class Session:
    def __init__(self, profile: VerifiedApp, plan: Plan, options: VerifyOptions) -> None:
        self.project = profile.project
        self.plan = plan
        self.options = options
        self.profile = profile
        self.store = Store(self.project.root)
        self.tests = records.by_output(plan)
        self.records: dict[str, Record] = {}
        self.ran: set[str] = set()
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
            self.store.prepare()
            self._load(outputs, conditions)
            self._record(vitest, [output for output in outputs if output not in self.records], conditions)
            self._replay(vitest, [output for output in outputs if self._awaits_replay(output)])
            self._forget_if_app_changed()
        for output in outputs:
            try:
                self._settle(output)
            except InputError as error:
                self.errors.append(Problem(error.file, error.line, error.message))
                self._fail(output, str(error))
        firsts = [record.first for record in self.records.values()]
        if any(run.errors or any(test.hook_errors for test in run.tests) for run in firsts):
            self.notices.append(f"Some tests could not be loaded or set up. {SEE_DOCTOR}")
        plan = records.with_verdicts(self.plan, self.verdicts)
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
        args, settings = (
            list(self.profile.vitest_args()),
            environment.settings(self.profile.verify_env()),
        )
        conditions = (node.version, version, args, sorted(settings.items()), self.options.allow_network)
        return Vitest(root, node, args, settings, self.options), digest(repr(conditions))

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
        results = vitest.run(dict.fromkeys(outputs, ""), record=True)
        with progress("Recording", len(outputs)) as advance, closing(results):
            for output, run in results:
                self._keep(output, self.store.new_record(run, conditions, self.tests[output]))
                advance(sum(output in self.records for output in outputs))

    def _awaits_replay(self, output: str) -> bool:
        return any(records.awaits_replay(self.records[output], test) for test in self.tests[output])

    def _replay(self, vitest: Vitest, outputs: list[str]) -> None:
        firsts = {output: self.records[output].first for output in outputs}
        names = [(" ".join(t.path), t.state == "failed") for run in firsts.values() for t in run.tests]
        # vitest filters by name across files, so a name is skipped only if it failed in all of them.
        skip = {name for name, failed in names if failed} - {name for name, failed in names if not failed}
        snapshots = {output: run.snapshots for output, run in firsts.items()}
        results = vitest.run(snapshots, record=False, skip=sorted(skip))
        with progress("Replaying", len(outputs)) as advance, closing(results):
            for output, run in results:
                replay = structs.replace(run, snapshots="")
                self._keep(output, structs.replace(self.records[output], replay=replay))
                advance(sum(self.records[output].replay is not None for output in outputs))

    def _keep(self, output: str, record: Record) -> None:
        self.records[output] = record
        self.ran.add(output)
        self.store.save(output, record)

    def _forget_if_app_changed(self) -> None:
        if self.ran and read_sources(self.project.root).app != self.store.sources.app:
            for output in self.ran:
                self.store.forget(output)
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
            self.verdicts[output, test.vitest_path] = judge.verdict(test)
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

    def _fail(self, output: str, message: str) -> None:
        for test in self.tests[output]:
            self.verdicts[output, test.vitest_path] = Verification("failed", 0, message=message)
