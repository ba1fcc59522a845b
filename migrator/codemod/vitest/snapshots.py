"""A generated file's snapshot file in the checkout, and what it should contain after verification."""

from collections.abc import Mapping
from functools import cached_property

from migrator.codemod.mapping.api import UNMASKED_HINT
from migrator.codemod.vitest import snapfile
from migrator.codemod.vitest.source_digests import body_digest, digest
from migrator.codemod.vitest.store import Store
from migrator.errors import InputError
from migrator.playwright.run_results import FileRun, TestPath
from migrator.playwright.toolchain import ask
from migrator.project.atomic_files import read_utf8

_EARLIER_FILE = "earlier"


class Snapshots:
    """An entry must match while the test file is unchanged since the recording. After that, it is stale."""

    def __init__(self, store: Store, output: str, run: FileRun, *, rewritten: bool) -> None:
        self.path = run.snapshot_path
        self._store = store
        self._output = output
        self._rewritten = rewritten
        self._body = store.body(output)
        self._tests = [test.path for test in run.tests]
        self._passed = {test.path for test in run.tests if test.state == "passed"}
        self._taken = snapfile.parse(run.snapshots)
        self._recorded = {key: value for key, value in self._taken.items() if not _is_unmasked(key)}
        self.on_disk = self._read()
        known = store.origins(output)
        self._origins = {
            _identity(key, value): known.get(_identity(key, value)) or self._inferred_origin(key, value)
            for key, value in self.on_disk.items()
        }
        # What the file should contain. Entries of tests that are not being verified are unchanged.
        self.entries = {key: value for key, value in self.on_disk.items() if key not in self.obsolete}

    @cached_property
    def obsolete(self) -> set[str]:
        """The keys on disk that no test takes. With `CI` set, vitest fails a file that has such a key."""
        untaken = self.on_disk.keys() - self._recorded.keys() if self._tests else ()
        return {key for key in untaken if snapfile.owner(key, self._tests) in (None, *self._passed)}

    def taken(self, test: TestPath) -> dict[str, str]:
        """The snapshots that baselines can be compared with, including the unmasked snapshots."""
        return self._of(test, self._taken)

    def recorded(self, test: TestPath) -> dict[str, str]:
        """The snapshots that belong in the checkout."""
        return self._of(test, self._recorded)

    def changed(self, test: TestPath) -> list[str]:
        """The keys for which this run took something other than the entry on disk."""
        recorded = self.recorded(test)
        return [key for key in recorded if key in self.on_disk and self.on_disk[key] != recorded[key]]

    def broken(self, test: TestPath) -> list[str]:
        return [key for key in self.changed(test) if not self._is_stale(key)]

    def accept(self, test: TestPath) -> None:
        for key in self._of(test, self.entries):
            del self.entries[key]
        for key, value in self.recorded(test).items():
            self.entries[key] = value
            self._origins[_identity(key, value)] = self._body

    def withdraw(self, test: TestPath) -> None:
        """Drops a wrong result's entries if they would let the test pass, as after a plain `vitest run`."""
        if not self.changed(test):
            for key in self._of(test, self.entries):
                del self.entries[key]

    def save_origins(self) -> None:
        self._store.save_origins(self._output, self._origins)

    def _of(self, test: TestPath, entries: Mapping[str, str]) -> dict[str, str]:
        return {key: value for key, value in entries.items() if snapfile.owner(key, self._tests) == test}

    def _is_stale(self, key: str) -> bool:
        return self._origins[_identity(key, self.on_disk[key])] != self._body

    def _read(self) -> dict[str, str]:
        file = self._store.root / self.path
        if not file.is_file():
            return {}
        text = read_utf8(file, self.path)
        if not snapfile.is_well_formed(text):
            raise InputError("not a valid vitest snapshot file; restore or delete it", self.path)
        return snapfile.parse(text)

    def _inferred_origin(self, key: str, value: str) -> str:
        """For an entry that we did not record here: in a fresh clone, or after `vitest -u`."""
        entries, body = self._committed
        if body and entries.get(key) == value:
            return body
        return _EARLIER_FILE if self._rewritten else self._body

    @cached_property
    def _committed(self) -> tuple[dict[str, str], str]:
        root = self._store.root
        snapshots = ask(root, "git", "show", f"HEAD:./{self.path}")
        test_file = snapshots and ask(root, "git", "show", f"HEAD:./{self._output}")
        if not (snapshots and test_file):
            return {}, ""
        entries = snapfile.parse(snapshots.replace("\r\n", "\n"))
        return entries, body_digest(test_file.encode("utf-8", "surrogateescape"))


def _is_unmasked(key: str) -> bool:
    return key.rpartition(" ")[0].endswith(f" > {UNMASKED_HINT}")


def _identity(key: str, value: str) -> str:
    return digest(f"{key}\0{value}")
