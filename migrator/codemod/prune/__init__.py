"""Removes verified tests from the Playwright specs, and checks the result against Playwright's list."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from migrator.codemod.output.writer import WriteError, Writer
from migrator.codemod.prune.edits import Pruning, plan_pruning
from migrator.codemod.prune.journal import Journal, recover
from migrator.codemod.prune.list_check import ListCheck
from migrator.codemod.prune.selection import Choices, prescribed_narrowings
from migrator.codemod.prune.vitest_command import advice
from migrator.codemod.vitest import cached_verdicts
from migrator.errors import InputError
from migrator.model import Plan, Problem
from migrator.project.checkout import Project

__all__ = ["Choices", "mark_prunable", "prune"]


def prune(project: Project, paths: Sequence[str | Path], choices: Choices, *, dry_run: bool) -> Plan:
    """The removed tests and the changed files. Notices say why other migrated tests are not removed."""
    checker = ListCheck(project)
    if dry_run:
        if Journal.found(project):
            raise InputError("an earlier prune was interrupted; run prune without --dry-run to recover")
        pruning = plan_pruning(project, paths, choices, checker)
        return _outcome(
            project, pruning, checker, checker.objections(pruning.removed(), rehearsing=pruning.changes())
        )
    with Writer(project).locked() as writer:
        notices = recover(project, writer)
        pruning = plan_pruning(project, paths, choices, checker).less_what_changed(project)
        pruning.notices[:0] = notices
        if not pruning.removed():
            return pruning.as_plan()
        with cached_verdicts.preserved(project):
            return _outcome(project, pruning, checker, _carry_out(project, writer, pruning, checker))


def mark_prunable(project: Project, plan: Plan) -> Plan:
    """Marks the tests of a verified plan that a plain prune would remove."""
    verdicts = [(test.spec, test.verify) for test in plan.tests if test.verify]
    specs = {
        project.root / spec
        for spec, verdict in verdicts
        if verdict.state == "verified" and (verdict.proof != "none" or not project.config.require_proof)
    }
    if not specs:
        return plan
    try:
        removed = plan_pruning(project, sorted(specs), Choices(format=False), ListCheck(project)).removed()
    except InputError:
        return plan  # Such as outside git, where prune refuses too.
    names = {(test.spec, test.title) for test in removed}
    return replace(plan, tests=tuple(replace(t, prunable=(t.spec, t.title) in names) for t in plan.tests))


def _carry_out(project: Project, writer: Writer, pruning: Pruning, checker: ListCheck) -> list[Problem]:
    """Applies the whole pruning or, if there is a problem, undoes all of it."""
    journal = Journal.begin(project, writer, pruning)
    is_accepted = False
    try:
        journal.apply(writer)
        problems = checker.objections(pruning.removed())
        is_accepted = not problems
    except WriteError as error:
        problems = [Problem(error.file, 0, error.message)]
    finally:
        if not is_accepted:
            journal.undo(writer)
        journal.end(writer)
    return problems


def _outcome(project: Project, pruning: Pruning, checker: ListCheck, problems: list[Problem]) -> Plan:
    if not problems:
        outputs = {test.output or "" for test in pruning.removed()}
        where = [advice(project, outputs)] if outputs else []
        narrowed = prescribed_narrowings(pruning.removed())
        return pruning.as_plan(*checker.notices(pruning.removed()), *narrowed, *where)
    undone = replace(pruning, edits=[], orphans=[], errors=pruning.errors + problems)
    return undone.as_plan("Every file is as it was.")
