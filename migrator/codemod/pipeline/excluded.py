"""Keeps what Playwright's config excludes out of a plan."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from migrator.codemod.pipeline.completeness import NOT_COMPARED
from migrator.codemod.reader.suite_files import exclusion_of
from migrator.model import Plan
from migrator.playwright.listing import NoListing, list_suite
from migrator.project.checkout import Project


def without_excluded(
    project: Project, specs: Sequence[str], plan: Callable[[Project, Sequence[str]], Plan]
) -> Plan:
    """If reading the config cannot decide, asks Playwright for its list, in the user's environment."""
    exclusion, notices = exclusion_of(project), []
    if specs and exclusion.needs_list:
        try:
            listed = frozenset((test.spec, test.title) for test in list_suite(project, None).tests)
            project, exclusion = replace(project, listed_tests=listed), replace(exclusion, listed=listed)
        except NoListing as error:
            notices += [NOT_COMPARED.format(error)] if exclusion.is_computed else []
    ignored = dict.fromkeys(filter(exclusion.ignores, specs))
    notices += (f"{spec}: Playwright's config excludes all its tests; none is migrated." for spec in ignored)
    planned = plan(project, [spec for spec in specs if spec not in ignored])
    return replace(planned, notices=(*notices, *planned.notices))
