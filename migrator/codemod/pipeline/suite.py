"""A run over a checkout's whole suite, as Playwright lists it, for `migrate scorecard`."""

from collections.abc import Sequence
from dataclasses import replace

from migrator.codemod.pipeline import migrate as pipeline
from migrator.codemod.pipeline.completeness import NOT_COMPARED, within
from migrator.codemod.profiles.base import Profile
from migrator.codemod.vitest import cached_verdicts
from migrator.model import Plan
from migrator.playwright.listing import NoListing, list_suite
from migrator.playwright.options import VerifyOptions


def run_suite(
    profile: Profile, paths: Sequence[str], options: pipeline.Options, verify: VerifyOptions | None
) -> tuple[Plan, set[tuple[str, str]] | None]:
    """The plan, and each spec and title that Playwright lists. Without `verify`, uses cached results."""
    project, listed, notices = profile.project, None, []
    try:
        tests = list_suite(project, profile.verify_env()).tests
        listed = {(test.spec, test.title) for test in (within(project, paths, tests) if paths else tests)}
    except NoListing as error:
        notices.append(NOT_COMPARED.format(error))
    suite = paths or sorted({str(project.root / spec) for spec, _ in listed or ()}) or [str(project.root)]
    if verify:
        plan = pipeline.run(project, suite, replace(options, compare_lists=False), verify)
    else:
        plan = cached_verdicts.current(profile, pipeline.prepare(project, suite, options))
    return replace(plan, notices=(*plan.notices, *notices)), listed
