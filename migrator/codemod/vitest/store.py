"""The files under .migrate/verify: the runs of test files and specs, and each snapshot's origin."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

from migrator.codemod.imports.graph import Imports
from migrator.codemod.vitest.result_files import VERSION, ResultFiles, Stored
from migrator.codemod.vitest.source_digests import Sources, digest, file_digest, read_sources
from migrator.model import PlannedTest
from migrator.playwright.run_results import FileRun, TestRun
from migrator.project.checkout import Project

# For each output, so that returning to an earlier state of the app needs no new run.
_RECORDS_KEPT = 8


class Record(Stored, frozen=True):
    """Both runs of one output. Verdicts are not stored: they follow from this and the files on disk."""

    # The digests of the support code and of the baselines that the tests read themselves.
    inputs: dict[str, str]
    # A digest of the tools and settings that the tests ran with.
    conditions: str
    first: FileRun
    replay: FileRun | None = None
    # The digests of all the spec's baselines: a DOM test may read one without reporting it.
    spec_baselines: dict[str, str] = msgspec.field(default_factory=dict)
    # The digests of what the spec and the app import from outside the app. None in an older record.
    imports: dict[str, str] | None = None


class OriginalTest(msgspec.Struct, frozen=True):
    # The test's line at the time of the run: prune may have moved the test since.
    line: int
    first: TestRun
    # The slower run, made only when the first run disagreed with the migrated test.
    second: TestRun | None = None


class Original(Stored, frozen=True):
    """Playwright's runs of the tests of one spec."""

    spec: str
    # The digests of the spec, and of its imports and baselines that are not part of the app.
    inputs: dict[str, str]
    conditions: str
    # By title.
    tests: dict[str, OriginalTest]


class Origins(Stored, frozen=True):
    # For the digest of each snapshot entry, the digest of the test file that it was recorded for.
    entries: dict[str, str]


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = ResultFiles(root)
        self.mask = self.files.mask
        self._bodies: dict[str, str] = {}

    @cached_property
    def sources(self) -> Sources:
        return read_sources(self.root)

    @cached_property
    def variables(self) -> list[tuple[str, str]]:
        """The environment variables that are set and that the repository's code may read."""
        return [(name, self.mask.known_in(os.environ[name])) for name in sorted(self.sources.variables)]

    @cached_property
    def _imports(self) -> Imports:
        return Imports(Project.open(self.root))

    @cached_property
    def _imported_by_app(self) -> dict[str, str]:
        return self.sources.imported(self._imports, self.sources.covered)

    def body(self, output: str) -> str:
        """The digest of a test file as it was when we first looked; empty if it is missing."""
        if output not in self._bodies:
            self._bodies[output] = file_digest(self.root / output)
        return self._bodies[output]

    def load(self, output: str) -> Record | None:
        """The record of this output for the current test file, support code, baselines and app."""
        record = self.files.read(self._record_file(output), Record)
        if record is None:
            return None
        support = self.sources.support
        for path, expected in record.inputs.items():
            if (support.get(path) or file_digest(self.root / path)) != expected:
                return None
        if record.imports is None and self.sources.imported(self._imports, [output]):
            return None
        # Prune deletes the baselines and helpers that only pruned tests used.
        optional = record.spec_baselines | (record.imports or {})
        found = ((file_digest(self.root / path), old) for path, old in optional.items())
        return (
            self._with_clear_snapshots(record, output)
            if all(now in ("", old) for now, old in found)
            else None
        )

    def _with_clear_snapshots(self, record: Record, output: str) -> Record | None:
        """Unmasks the snapshots, which are replayed and written. None if a secret is unknown."""
        sources = (self._imports.text(path) for path in (output, record.first.snapshot_path))
        snapshots = self.mask.revealed(record.first.snapshots, sources)
        if snapshots is None:
            return None
        return msgspec.structs.replace(
            record, first=msgspec.structs.replace(record.first, snapshots=snapshots)
        )

    def new_record(self, run: FileRun, conditions: str, tests: Sequence[PlannedTest]) -> Record:
        baselines = {use.path: file_digest(self.root / use.path) for t in run.tests for use in t.baselines}
        specs = {test.spec for test in tests if test.target == "dom"}
        nearby = {p: file_digest(self.root / p) for spec in specs for p in self.sources.named_after(spec)}
        own = self.sources.imported(self._imports, {test.output or "" for test in tests})
        imports = self._imported_by_app | self.sources.imported(self._imports, {test.spec for test in tests})
        inputs = self.sources.support | baselines | own
        return Record(VERSION, inputs, conditions, run, spec_baselines=nearby, imports=imports)

    def save(self, output: str, record: Record) -> None:
        self._write(self._record_file(output), record)

    def load_original(self, spec: str) -> Original | None:
        """The runs of this spec for its current text, imports, baselines and app."""
        cached = self.files.read(self._original_file(spec), Original)
        return cached if cached and cached.inputs == self._original_inputs(spec) else None

    def originals(self) -> list[Original]:
        """All cached runs of originals that are still valid."""
        files = self.root.glob(f".migrate/verify/*/original-{self.sources.app}.json")
        cached = (self.files.read(file, Original) for file in files)
        return [each for each in cached if each and each.inputs == self._original_inputs(each.spec)]

    def new_original(self, spec: str, conditions: str) -> Original:
        return Original(VERSION, spec, self._original_inputs(spec), conditions, {})

    def save_original(self, original: Original) -> None:
        """A failure that the machine may have caused is not cached."""
        lasting = {title: test for title, test in original.tests.items() if not test.first.lacked_resources}
        self._write(self._original_file(original.spec), msgspec.structs.replace(original, tests=lasting))

    def forget(self, path: str) -> None:
        """Drops the result of an output or a spec."""
        for file in (self._record_file(path), self._original_file(path)):
            file.unlink(missing_ok=True)

    def carry_over(self, app: str) -> None:
        """Makes the records for the app as we first saw it count for the app with the digest `app`."""
        for file in list(self.root.glob(f".migrate/verify/*/run-*-{self.sources.app}.json")):
            with suppress(OSError):
                file.replace(file.with_name(file.name.replace(self.sources.app, app)))

    def origins(self, output: str) -> dict[str, str]:
        stored = self.files.read(self._folder(output) / "origins.json", Origins)
        return stored.entries if stored else {}

    def save_origins(self, output: str, entries: dict[str, str]) -> None:
        if entries != self.origins(output):
            self._write(self._folder(output) / "origins.json", Origins(VERSION, entries))

    def _folder(self, output: str) -> Path:
        return self.root / ".migrate" / "verify" / digest(output)

    def _record_file(self, output: str) -> Path:
        return self._folder(output) / f"run-{self.body(output)}-{self.sources.app}.json"

    def _original_file(self, spec: str) -> Path:
        return self._folder(spec) / f"original-{self.sources.app}.json"

    def _original_inputs(self, spec: str) -> dict[str, str]:
        own = {path: file_digest(self.root / path) for path in (spec, *self.sources.named_after(spec))}
        return own | self._imported_by_app | self.sources.imported(self._imports, [spec])

    def _write(self, file: Path, value: Stored) -> None:
        self.files.write(file, value)
        with suppress(OSError):
            runs = sorted(file.parent.glob("*-*.json"), key=lambda path: path.stat().st_mtime)
            for old in runs[:-_RECORDS_KEPT]:
                old.unlink()
