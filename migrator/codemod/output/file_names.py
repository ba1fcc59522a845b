"""Chooses each test file's name. The choice does not depend on which other specs a run was given."""

import itertools
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from migrator.codemod.output.inventory import Inventory
from migrator.codemod.output.stamp import digest
from migrator.codemod.reader.spec_paths import all_specs
from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.files import is_generated
from migrator.project.paths import folded


class Placement:
    def __init__(self, project: Project, inventory: Inventory) -> None:
        self.project = project
        self._taken: dict[str, set[str]] = {}
        self._pruned = {(file.stamp.spec, file.stamp.name) for _, file in inventory.released()}
        self._earlier: dict[tuple[str, str, str], str] = {}
        # Of several copies of one file, prefer an unedited copy, and then the copy with the preferred name.
        copies = sorted(
            inventory.managed(), key=lambda item: (item[1].edited, not item[0].endswith(item[1].stamp.name))
        )
        for path, file in copies:
            self._earlier.setdefault((file.stamp.spec, file.stamp.target, file.stamp.name), path)

    def path_for(self, file: OutputFile) -> str:
        """The path that this file had in earlier runs, or else the first free one."""
        folder, name = posixpath.split(file.path)
        earlier = self._earlier.get((file.spec, file.target or "", name))
        # The file's relative imports work in one folder only.
        if earlier and posixpath.dirname(earlier) == folder:
            return earlier
        taken = self._names_in(folder)
        free = next(name for name in self._candidates(file.spec, name) if folded(name) not in taken)
        taken.add(folded(free))
        return posixpath.join(folder, free)

    def _candidates(self, spec: str, name: str) -> Iterator[str]:
        stem = _stem(spec)
        head = stem if name.startswith(f"{stem}.") else name.partition(".")[0]
        tail = name[len(head) :]
        if not (name.startswith(stem) and self._has_earlier_namesake(spec)):
            yield name
            # The successors of a file that prune has released are numbered.
            if (spec, name) in self._pruned:
                yield from (f"{head}.{number}{tail}" for number in itertools.count(2))
            yield f"{head}.migrated{tail}"
        folder = re.sub(r"\W+", "-", posixpath.basename(posixpath.dirname(spec)))[:30].strip("-")
        own = f"{folder}-{digest(spec, 4)}".lstrip("-")
        yield f"{head}.{own}{tail}"
        yield from (f"{head}.{own}-{number}{tail}" for number in itertools.count(2))

    def _has_earlier_namesake(self, spec: str) -> bool:
        """Among specs with the same base name, the spec nearest the root gets the plain name."""
        namesakes = self._specs_by_stem.get(folded(_stem(spec)), [])
        earlier = (other for other in namesakes if (other.count("/"), other) < (spec.count("/"), spec))
        return any(not is_generated(self.project.root / other) for other in earlier)

    @cached_property
    def _specs_by_stem(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for spec in all_specs(self.project):
            groups.setdefault(folded(_stem(spec)), []).append(spec)
        return groups

    def _names_in(self, folder: str) -> set[str]:
        if folder not in self._taken:
            place = self.project.root / folder
            self._taken[folder] = set(map(folded, os.listdir(place))) if os.path.isdir(place) else set()
        return self._taken[folder]


def _stem(spec: str) -> str:
    return re.sub(r"(\.(spec|test|e2e))?\.\w+$", "", posixpath.basename(spec))
