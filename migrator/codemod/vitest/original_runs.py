"""Runs the originals that have no cached result, in one Playwright project for each set of options."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from migrator.codemod.vitest.source_digests import digest
from migrator.codemod.vitest.store import Original, OriginalTest, Store
from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.model import PlannedTest
from migrator.playwright import environment
from migrator.playwright.listed_tests import ListedTest, Listing
from migrator.playwright.listing import Lister, NoListing
from migrator.playwright.options import VerifyOptions
from migrator.playwright.original_runner import CannotRun, Playwright, StrayError
from migrator.playwright.toolchain import Node
from migrator.project import packages
from migrator.verify.progress import progress
from migrator.wording import grouped


@dataclass
class Originals:
    profile: VerifiedApp
    store: Store
    node: Node
    options: VerifyOptions
    lister: Lister
    # By spec.
    cached: dict[str, Original] = field(default_factory=dict)
    ran: set[str] = field(default_factory=set)
    # Why some originals did not run, with the remedy.
    why_unrun: str = ""
    warnings: list[str] = field(default_factory=list)

    def of(self, test: PlannedTest) -> OriginalTest | None:
        return self.cached[test.spec].tests.get(test.title) if test.spec in self.cached else None

    def run(self, tests: Sequence[PlannedTest]) -> None:
        for spec in {test.spec for test in tests}:
            cached = None if self.options.fresh else self.store.load_original(spec)
            is_current = cached and cached.conditions == self._conditions
            self.cached[spec] = (
                cached if cached and is_current else self.store.new_original(spec, self._conditions)
            )
        self._run([test for test in tests if not self.of(test)], patient=False)

    def run_again(self, tests: Sequence[PlannedTest]) -> None:
        """On a mismatch, an original runs again with pauses, to reveal timing effects and random values."""
        self._run(tests, patient=True)

    def _run(self, tests: Sequence[PlannedTest], *, patient: bool) -> None:
        if not tests:
            return
        try:
            runner = replace(self._runner, patient=patient)
            files = grouped(self._choose(tests), lambda listed: listed.spec)
            if not files:
                return
            lines = {(test.spec, test.title): test.line for test in tests}
            label = "Running originals again" if patient else "Running originals"
            with progress(label, len(files)) as finished, closing(runner.run(files)) as results:
                for spec, result in results:
                    found = dict(self.cached[spec].tests)
                    for run in result.tests:
                        title = " > ".join(run.path)
                        if patient:
                            found[title] = structs.replace(found[title], second=run)
                        else:
                            found[title] = OriginalTest(lines[spec, title], run)
                    self.cached[spec] = structs.replace(self.cached[spec], tests=found)
                    self.ran.add(spec)
                    self.store.save_original(self.cached[spec])
                    finished(spec)
        except StrayError as error:
            self.warnings.append(str(error))
        except CannotRun as error:
            self.why_unrun = self.why_unrun or str(error)

    @cached_property
    def _runner(self) -> Playwright:
        root = self.store.root
        package = packages.package_dir(root, "@playwright/test")
        if package is None:
            raise CannotRun("@playwright/test is not installed. Install the project's dependencies.")
        if why_unrun := self.profile.why_originals_cannot_run():
            raise CannotRun(why_unrun)
        return Playwright(root, self.node, package, self.options)

    @cached_property
    def _listing(self) -> Listing:
        try:
            return self.lister()
        except NoListing as error:
            raise CannotRun(
                f"Playwright cannot list the suite ({error}). Make `npx playwright test --list` work."
            ) from None

    def _choose(self, tests: Iterable[PlannedTest]) -> Iterator[ListedTest]:
        """Each test in a project with the options that the migrated test takes, in Chromium if it can."""
        main, listed = (
            self._listing.main(),
            grouped(self._listing.tests, lambda each: (each.spec, each.title)),
        )

        def rank(test: ListedTest) -> tuple[bool, ...]:
            project = test.project
            return bool(project.differences(main)), project.browser != "chromium", project != main

        for test in tests:
            if runs := listed.get((test.spec, test.title)):
                yield min(runs, key=rank)

    @cached_property
    def _conditions(self) -> str:
        root = self.store.root
        version = packages.installed_version(root, "@playwright/test")
        settings = sorted(environment.settings({}).items())
        tools = (self.node.version, version, environment.TRACE_VERSION, self.options.allow_network)
        return digest(repr((tools, settings, self.store.variables)))
