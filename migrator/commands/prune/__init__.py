"""Removes verified tests from the Playwright specs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from migrator.commands.prune.edits import Pruning, plan_pruning
from migrator.model import OutputFile, Plan
from migrator.output.writer import WriteError, Writer
from migrator.project.checkout import Project
from migrator.project.files import read_exactly
from migrator.verify import records


def prune(
    project: Project, paths: Sequence[str | Path], *, accept_projected: bool, dry_run: bool, format: bool
) -> Plan:
    """The removed tests and the changed files. Notices say why other migrated tests stay."""
    if dry_run:
        return plan_pruning(project, paths, accept_projected, format).as_plan()
    with Writer(project).locked() as writer:
        pruning = plan_pruning(project, paths, accept_projected, format)
        if not pruning.removed():
            return pruning.as_plan()
        with records.preserved(project):
            return _apply(writer, pruning).as_plan()


def _apply(writer: Writer, pruning: Pruning) -> Pruning:
    """Wherever this is cut short, each test is in at least one suite, and no run takes it out of both."""
    edits = []
    for edit in pruning.edits:
        releases = tuple(_carry_out(writer, file) for file in edit.releases)
        if any(file.action == "refused" for file in releases):
            spec = replace(edit.spec, action="refused", note="its migrated file could not be released")
        elif edit.removed and read_exactly(writer.root / edit.spec.path) != edit.before:
            spec = replace(edit.spec, action="refused", note="changed while prune was at work")
        else:
            spec = _carry_out(writer, edit.spec)
        edits.append(replace(edit, releases=releases, spec=spec))
    # A spec that stayed as it was still needs what it would have orphaned.
    failed = {edit.spec.path for edit in edits if edit.spec.action == "refused"}
    orphans = [
        replace(orphan, file=_carry_out(writer, orphan.file))
        for orphan in pruning.orphans
        if not orphan.former_users & failed
    ]
    return replace(pruning, edits=edits, orphans=orphans)


def _carry_out(writer: Writer, file: OutputFile) -> OutputFile:
    try:
        if file.action == "update":
            writer.write(file.path, file.content)
        elif file.action == "delete":
            writer.delete(file.path)
    except WriteError as error:
        return replace(file, action="refused", note=error.message)
    return file
