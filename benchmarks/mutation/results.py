"""What the runs so far have shown. Each is appended to a file at once, so that a benchmark can resume."""

import threading
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Literal

import msgspec


class Entry(msgspec.Struct, omit_defaults=True):
    # "coverage" is a clean node run. "unusable" is a test that fails with no mutant on.
    # "confirmed" is a kill by the DOM target alone that held in new processes. "forgotten" undoes all else.
    kind: Literal["coverage", "imports", "unusable", "survived", "killed", "confirmed", "forgotten"]
    target: str = ""
    test: str = ""
    mutants: list[int] = []
    error: str = ""
    seconds: float = 0


class Results:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self.coverage: dict[str, set[int]] = {}
        self.seconds: dict[str, float] = {}
        self.reached_on_import: set[int] = set()
        self.unusable: dict[str, Entry] = {}
        # By target and mutant.
        self.survived: dict[tuple[str, int], set[str]] = defaultdict(set)
        self.kills: dict[tuple[str, int], Entry] = {}
        self.confirmed: set[int] = set()
        for line in file.read_bytes().splitlines() if file.exists() else ():
            self._take(msgspec.json.decode(line, type=Entry))

    def add(self, entry: Entry) -> None:
        with self._lock, self._file.open("ab") as file:
            file.write(msgspec.json.encode(entry) + b"\n")
            self._take(entry)

    def killed(self, target: str, mutants: Collection[int]) -> list[int]:
        return [mutant for mutant in mutants if (target, mutant) in self.kills]

    def fate(self, target: str, mutant: int) -> str:
        key = (target, mutant)
        return "killed" if key in self.kills else "alive" if self.survived[key] else "not run"

    def _take(self, entry: Entry) -> None:
        keys = [(entry.target, mutant) for mutant in entry.mutants]
        match entry.kind:
            case "coverage":
                self.coverage[entry.test], self.seconds[entry.test] = set(entry.mutants), entry.seconds
            case "imports":
                self.reached_on_import.update(entry.mutants)
            case "unusable":
                self.unusable[entry.test] = entry
            case "survived":
                for key in keys:
                    self.survived[key].add(entry.test)
                    # A kill that did not repeat.
                    if key in self.kills and self.kills[key].test == entry.test:
                        del self.kills[key]
            case "killed":
                self.kills.setdefault(keys[0], entry)
            case "confirmed":
                self.confirmed.update(entry.mutants)
            case "forgotten":
                self.confirmed.difference_update(entry.mutants)
                for key in keys:
                    self.survived.pop(key, None)
                    self.kills.pop(key, None)
