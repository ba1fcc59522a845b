"""Plans a pruning: the files to release, the specs to edit, and what that orphans. Writes nothing."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from migrator.codemod.output.formatter import FormatterError, format_files
from migrator.codemod.output.inventory import Inventory, snapshot_of
from migrator.codemod.output.stamp import stamped
from migrator.codemod.output.writer import Writer
from migrator.codemod.pipeline.migrate import read_inventory, select
from migrator.codemod.planning.spec_trimming import without_tests
from migrator.codemod.prune.baselines import orphaned_baselines
from migrator.codemod.prune.helpers import orphaned_helpers
from migrator.codemod.prune.list_check import ListCheck
from migrator.codemod.prune.selection import Choices, plan_as_migrated, reasons_to_keep
from migrator.codemod.prune.ui_coverage import last_operators
from migrator.errors import InputError
from migrator.model import FileAction, OutputFile, Plan, PlannedTest, Problem
from migrator.project.checkout import Project
from migrator.project.files import plain, read_exactly, saved_like
from migrator.project.git import Git
from migrator.project.paths import real
from migrator.wording import count, grouped, place

LISTED = 10
LAST_OPERATOR = "no other test would still operate one of the test's controls through the UI"
UNCOMMITTED = "has uncommitted changes; commit them first, so that git can undo the pruning"


@dataclass(frozen=True)
class SpecEdit:
    spec: OutputFile
    removed: tuple[PlannedTest, ...]
    # The migrated files of the removed tests, each with its stamp marked as released.
    releases: tuple[OutputFile, ...] = ()
    # The spec as it was when the edit was planned.
    before: str = ""


@dataclass(frozen=True)
class Orphan:
    file: OutputFile
    # The pruned specs that needed the file.
    former_users: set[str]


@dataclass(frozen=True)
class Pruning:
    edits: list[SpecEdit] = field(default_factory=list)
    orphans: list[Orphan] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def removed(self) -> list[PlannedTest]:
        return [test for edit in self.edits for test in edit.removed]

    def files(self) -> list[OutputFile]:
        own = [file for edit in self.edits for file in (edit.spec, *edit.releases)]
        return own + [orphan.file for orphan in self.orphans]

    def changes(self) -> dict[str, str | None]:
        """The new text of each file; None for a deletion."""
        files = (file for file in self.files() if file.action != "refused")
        return {file.path: None if file.action == "delete" else file.content for file in files}

    def less_what_changed(self, project: Project) -> "Pruning":
        """Leaves out a spec that was saved in the meantime, and keeps the files that the spec needs."""
        edits = []
        for edit in self.edits:
            if edit.removed and read_exactly(project.root / edit.spec.path) != edit.before:
                edit = SpecEdit(
                    replace(edit.spec, action="refused", note="changed while prune was running"), ()
                )
            edits.append(edit)
        refused = {edit.spec.path for edit in edits if not edit.removed}
        orphans = [orphan for orphan in self.orphans if not orphan.former_users & refused]
        return replace(self, edits=edits, orphans=orphans)

    def as_plan(self, *notices: str) -> Plan:
        removed = self.removed()
        said = (f"Pruned from Playwright: {count(len(removed), 'test')}.", *notices, *self.notices)
        return Plan(tuple(removed), tuple(self.files()), tuple(self.errors), said)


def plan_pruning(
    project: Project, paths: Sequence[str | Path], choices: Choices, checker: ListCheck
) -> Pruning:
    git = Git.at(project.root, "to undo a pruning")
    inventory = read_inventory(project)
    found = select(project, paths, inventory)
    plan = plan_as_migrated(project, found.specs, inventory)
    pruning = Pruning(errors=[*found.errors, *plan.errors], notices=list(found.notices))
    committed, writer = git.committed(), Writer(project)

    def in_git(path: str) -> str:
        return Path(os.path.relpath(real(project.root / path), git.top)).as_posix()

    def permitted(file: OutputFile) -> OutputFile:
        reason = writer.refusal(file.path) or ("" if in_git(file.path) in committed else UNCOMMITTED)
        return replace(file, action="refused", note=reason) if reason else file

    replacements = [*inventory.files, *filter(project.has, map(snapshot_of, inventory.files))]
    ignored_in_git = git.ignored(map(in_git, replacements))
    ignored = {path for path in replacements if in_git(path) in ignored_in_git}
    reasons = dict(reasons_to_keep(plan, inventory, ignored, choices, project.config.require_proof))
    if not all(reasons.values()) and (problem := checker.refusal(choices.dropped_projects)):
        return replace(pruning, errors=[*pruning.errors, problem])
    reasons = {
        test: why or checker.reason_to_keep(test, choices.dropped_projects) for test, why in reasons.items()
    }
    unread = {error.file for error in plan.errors}
    by_spec = grouped((test for test in plan.tests if test.spec not in unread), lambda test: test.spec)

    def edit_of(spec: str) -> SpecEdit | None:
        try:
            edit = _edit(project, by_spec[spec], reasons, inventory, checker)
        except InputError as error:
            pruning.errors.append(Problem(error.file or spec, error.line, error.message))
            return None
        if edit is None:
            return None
        file = permitted(edit.spec)
        return SpecEdit(file, ()) if file.action == "refused" else replace(edit, spec=file)

    edits = {spec: edit_of(spec) for spec in by_spec}
    # Last, since a test that is kept for any other reason still operates its controls.
    to_remove = [test for edit in edits.values() if edit for test in edit.removed]
    controls = last_operators(project, to_remove, inventory, checker) if to_remove else {}
    reasons |= dict.fromkeys(controls, LAST_OPERATOR)
    edits |= {spec: edit_of(spec) for spec in dict.fromkeys(test.spec for test in controls)}
    pruning.edits.extend(filter(None, edits.values()))
    pruning.notices.extend(_kept_notices(reasons))
    pruning.notices.extend(
        "\n".join([f'Kept {place(test.spec, test.line)} "{test.title}" for:', *names])
        for test, names in controls.items()
    )
    if choices.format:
        _format_specs(project, pruning)
    pruning.orphans.extend(_orphans(project, plan, inventory, pruning, permitted))
    return pruning


def _edit(
    project: Project,
    tests: list[PlannedTest],
    reasons: dict[PlannedTest, str],
    inventory: Inventory,
    checker: ListCheck,
) -> SpecEdit | None:
    """Adds to `reasons` each test that was eligible for removal, but cannot be removed."""
    path, free = tests[0].spec, [test for test in tests if reasons.get(test) == ""]
    # Tests are removed by title, so all tests with a title must be eligible.
    titles = {test.title for test in free} - {test.title for test in set(tests) - set(free)}
    if not free:
        return None
    before = read_exactly(project.root / path)
    migrated = "".join(inventory.files[output].body for output in {test.output or "" for test in free})
    removal = without_tests(
        project, path, titles, has_others=checker.has_others(path, titles), elsewhere=migrated
    )
    for test in free:
        if test.title not in removal.removed:
            reasons[test] = removal.kept.get(test.title, "a test that stays in Playwright has the same title")
    if not (removed := tuple(test for test in free if not reasons[test])):
        return None
    note = f"{len(removed)} of {count(len(tests), 'test')} removed"
    if removal.remains_at:
        note += f"; the file is kept for the code or comment that was at line {removal.remains_at}"
    action: FileAction = "delete" if removal.text is None else "update"
    spec = OutputFile(path, removal.text or "", action=action, note=note)
    return SpecEdit(spec, removed, tuple(_releases(tests, removed, inventory)), before)


def _releases(
    tests: list[PlannedTest], removed: Sequence[PlannedTest], inventory: Inventory
) -> Iterator[OutputFile]:
    for path, (first, *_) in grouped(removed, lambda test: test.output or "").items():
        old = inventory.files[path]
        if not old.stamp.released:
            released = tuple((test.title, test.fingerprint) for test in tests if test.output == path)
            text = stamped(old.body, replace(old.stamp, tests=(), released=released), like=old.text)
            yield OutputFile(path, text, first.spec, first.target, "update", "released: yours to edit now")


def _kept_notices(reasons: Mapping[PlannedTest, str]) -> Iterator[str]:
    for reason, tests in grouped(filter(reasons.get, reasons), reasons.get).items():
        places = [place(test.spec, test.line) for test in tests]
        more = f" and {len(places) - LISTED} more" if len(places) > LISTED else ""
        yield f"Kept {count(len(places), 'test')}: {reason}.\n{', '.join(places[:LISTED])}{more}"


def _format_specs(project: Project, pruning: Pruning) -> None:
    """Formats only the specs that were formatted before. Other specs keep their own style."""
    updated = {edit.spec.path: edit for edit in pruning.edits if edit.spec.action == "update"}
    before = {path: plain(edit.before) for path, edit in updated.items()}
    try:
        tidy = {
            path for path, text in format_files(project.root, before).items() if plain(text) == before[path]
        }
        formatted = format_files(project.root, {path: plain(updated[path].spec.content) for path in tidy})
    except FormatterError as error:
        pruning.notices.append(f"The pruned specs are not formatted, because {error}")
        return
    for index, edit in enumerate(pruning.edits):
        if text := formatted.get(edit.spec.path):
            spec = replace(edit.spec, content=saved_like(edit.spec.content, text))
            pruning.edits[index] = replace(edit, spec=spec)


def _orphans(
    project: Project,
    plan: Plan,
    inventory: Inventory,
    pruning: Pruning,
    permitted: Callable[[OutputFile], OutputFile],
) -> Iterator[Orphan]:
    left = {edit.spec.path: edit.spec.content for edit in pruning.edits if edit.spec.action != "refused"}
    kinds: Mapping[str, Mapping[str, set[str]]] = {
        "baseline": orphaned_baselines(project, plan, inventory, pruning.removed(), left),
        "helper": orphaned_helpers(project, left),
    }
    for kind, orphans in kinds.items():
        for path, users in sorted(orphans.items()):
            if (project.root / path).is_symlink():
                continue
            yield Orphan(permitted(OutputFile(path, "", action="delete", note=f"orphaned {kind}")), users)
