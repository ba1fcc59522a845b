"""Compares our list of tests with Playwright's own list."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from migrator.codemod.reader.spec_paths import find_specs
from migrator.model import Gap, Plan, PlannedTest
from migrator.playwright.listed_tests import ListedTest
from migrator.playwright.listing import Lister, NoListing
from migrator.project.checkout import Project
from migrator.project.files import is_generated
from migrator.project.packages import package_dir
from migrator.project.paths import real
from migrator.project.root import locations

NOT_COMPARED = "Not compared with `playwright test --list`: {}"
_NOT_READ = "Playwright lists this test, but migrate did not find it by reading the source"
_NEXT_STEP = "Declare the test in a spec, with Playwright's `test` and a constant title."


def compared(
    project: Project,
    listing: Lister,
    plan: Plan,
    paths: Sequence[str | Path],
    specs: Collection[str],
    *,
    with_unfound: bool,
) -> Plan:
    """`specs` are this shard's specs. Only one shard, `with_unfound`, adds the specs that we missed."""
    if not package_dir(project.root, "@playwright/test"):
        return plan
    try:
        tests = listing().tests
    except NoListing as error:
        return replace(plan, notices=tuple(dict.fromkeys((*plan.notices, NOT_COMPARED.format(error)))))
    unfound = {test.spec for test in within(project, paths, tests)} - {*find_specs(project, paths).specs}
    wanted = {*specs, *unfound} if with_unfound else {*specs}
    return _completed(
        plan, [*{(each.spec, each.title): each for each in tests if each.spec in wanted}.values()]
    )


def within(project: Project, paths: Sequence[str | Path], listed: Sequence[ListedTest]) -> list[ListedTest]:
    """The listed tests under these paths."""
    places = {real(place) for given in paths for place in locations(project.root, str(given))}
    files = {test.spec: project.root / test.spec for test in listed}
    ours = {spec for spec, file in files.items() if places & {file, *file.parents} and not is_generated(file)}
    return [test for test in listed if test.spec in ours]


def _completed(plan: Plan, listed: Sequence[ListedTest]) -> Plan:
    """With an entry for each test that only Playwright found, unless its spec has an error."""
    known, broken = {(test.spec, test.title) for test in plan.tests}, {error.file for error in plan.errors}
    missing = [test for test in listed if (test.spec, test.title) not in known and test.spec not in broken]
    theirs, places = (
        {(test.spec, test.title) for test in listed},
        {(test.spec, test.line) for test in missing},
    )
    # A single entry represented all the tests whose titles are known only at run time.
    stand_ins = {
        (test.spec, test.line): test
        for test in plan.tests
        if test.status != "migrated"
        and (test.spec, test.line) in places
        and (test.spec, test.title) not in theirs
    }
    added = [
        replace(found, title=test.title) if (found := stand_ins.get((test.spec, test.line))) else _entry(test)
        for test in missing
    ]
    kept = [test for test in plan.tests if stand_ins.get((test.spec, test.line)) is not test]
    return replace(plan, tests=(*kept, *added))


def _entry(test: ListedTest) -> PlannedTest:
    gap = Gap("test-not-read", "rule", True, test.file or test.spec, test.line, _NOT_READ, _NEXT_STEP)
    return PlannedTest(
        test.spec, test.title, test.line if test.file == test.spec else 1, "blocked", gaps=(gap,)
    )
