"""The journal of a pruning in progress, with which it can be undone even after the process is killed."""

import json
import os
from dataclasses import asdict, dataclass

from migrator.codemod.output.writer import Writer
from migrator.codemod.prune.edits import Pruning
from migrator.codemod.vitest.result_files import ResultFiles
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.files import read_exactly
from migrator.project.git import Git

PATH = ".migrate/prune.json"
VERSION = 1


@dataclass(frozen=True)
class JournalEntry:
    # "release", "spec" or "orphan".
    kind: str
    path: str
    before: str
    # None for a deletion.
    after: str | None
    mode: int
    # The specs whose pruning this step belongs to.
    specs: list[str]


@dataclass(frozen=True)
class Journal:
    # The commit that was checked out.
    head: str | None
    # In an order that is safe to interrupt: each test is always in at least one suite.
    steps: list[JournalEntry]

    @classmethod
    def begin(cls, project: Project, writer: Writer, pruning: Pruning) -> "Journal":
        after = pruning.changes()
        planned = [
            *(("release", file.path, [edit.spec.path]) for edit in pruning.edits for file in edit.releases),
            *(("spec", edit.spec.path, [edit.spec.path]) for edit in pruning.edits),
            *(("orphan", orphan.file.path, sorted(orphan.former_users)) for orphan in pruning.orphans),
        ]
        steps = [
            JournalEntry(
                kind, path, read_exactly(file := project.root / path), after[path], file.stat().st_mode, specs
            )
            for kind, path, specs in planned
            if path in after
        ]
        journal = cls(_head(project), steps)
        ResultFiles(project.root).prepare()
        writer.write(PATH, json.dumps({"version": VERSION, **asdict(journal)}))
        return journal

    @classmethod
    def found(cls, project: Project) -> "Journal | None":
        if not project.has(PATH):
            return None
        try:
            stored = json.loads(read_exactly(project.root / PATH))
            if stored["version"] == VERSION:
                return cls(stored["head"], [JournalEntry(**step) for step in stored["steps"]])
        except (ValueError, KeyError, TypeError):
            pass
        message = "the record of an unfinished prune is damaged, or from a newer migrate"
        raise InputError(f"{message}; check `git status`, and delete this file", PATH)

    def apply(self, writer: Writer) -> None:
        for step in self.steps:
            if step.after is None:
                writer.delete(step.path)
            else:
                writer.write(step.path, step.after)

    def undo(self, writer: Writer) -> None:
        """A file that someone has changed since is left alone."""
        for step in reversed(self.steps):
            # A migrated file stays released while it may be the only copy of a test.
            is_free = step.kind != "release" or self._specs_are(writer, step, "before")
            if is_free and _text(writer, step.path) == step.after:
                writer.write(step.path, step.before)
                os.chmod(writer.root / step.path, step.mode)

    def finish(self, writer: Writer) -> None:
        for step in (step for step in self.steps if step.kind == "orphan"):
            if self._specs_are(writer, step, "after") and _text(writer, step.path) == step.before:
                writer.delete(step.path)

    def end(self, writer: Writer) -> None:
        writer.delete(PATH)

    def _specs_are(self, writer: Writer, step: JournalEntry, state: str) -> bool:
        specs = (each for each in self.steps if each.kind == "spec" and each.path in step.specs)
        return all(_text(writer, each.path) == getattr(each, state) for each in specs)


def recover(project: Project, writer: Writer) -> list[str]:
    """Undoes a prune that was killed. After a commit, which may contain its edits, finishes it instead."""
    if not (journal := Journal.found(project)):
        return []
    is_committed = journal.head != _head(project)
    (journal.finish if is_committed else journal.undo)(writer)
    journal.end(writer)
    return [f"An earlier prune was interrupted, and has been {'finished' if is_committed else 'undone'}."]


def _head(project: Project) -> str | None:
    return Git.at(project.root, "to undo a pruning").commit("HEAD")


def _text(writer: Writer, path: str) -> str | None:
    return read_exactly(writer.root / path) if (writer.root / path).is_file() else None
