"""Runs the source tests that have no kept result, each in one Playwright project."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from migrator.model import PlannedTest
from migrator.project import packages
from migrator.project.playwright_file import playwright_config_file
from migrator.runners import environment, wrapper
from migrator.runners.listing import ListedTest, Lister, Listing, NoListing
from migrator.runners.options import VerifyOptions
from migrator.runners.playwright import CannotRun, Playwright
from migrator.runners.toolchain import Node
from migrator.verify.app import VerifiedApp
from migrator.verify.progress import progress
from migrator.verify.sources import digest
from migrator.verify.store import Original, OriginalTest, Store


@dataclass
class Originals:
    profile: VerifiedApp
    store: Store
    node: Node
    options: VerifyOptions
    lister: Lister
    # By spec.
    kept: dict[str, Original] = field(default_factory=dict)
    ran: set[str] = field(default_factory=set)
    # Why some did not run, with the remedy.
    obstacle: str = ""

    def of(self, test: PlannedTest) -> OriginalTest | None:
        return self.kept[test.spec].tests.get(test.title) if test.spec in self.kept else None

    def run(self, tests: Sequence[PlannedTest]) -> None:
        for spec in {test.spec for test in tests}:
            kept = None if self.options.fresh else self.store.load_original(spec)
            is_current = kept and kept.conditions == self._conditions
            self.kept[spec] = kept if kept and is_current else self.store.new_original(spec, self._conditions)
        self._run([test for test in tests if not self.of(test)], patient=False)

    def run_again(self, tests: Sequence[PlannedTest]) -> None:
        """A browser may be caught halfway, and a value may be random. A second, slower run shows both."""
        self._run(tests, patient=True)

    def _run(self, tests: Sequence[PlannedTest], *, patient: bool) -> None:
        if not tests:
            return
        try:
            runner = replace(self._runner, patient=patient)
            files: dict[str, list[ListedTest]] = {}
            for listed in self._choose(tests):
                files.setdefault(listed.spec, []).append(listed)
            lines = {(test.spec, test.title): test.line for test in tests}
            label = "Running originals again" if patient else "Running originals"
            command, network = self.profile.project.config.playwright_command, self.options.allow_network
            with (
                wrapper.running(self.store.root, command, allow_network=network) as added,
                progress(label, len(files)) as finished,
                closing(replace(runner, added=added).run(files)) as results,
            ):
                for spec, result in results:
                    found = dict(self.kept[spec].tests)
                    for run in result.tests:
                        title = " > ".join(run.path)
                        if patient:
                            found[title] = structs.replace(found[title], second=run)
                        else:
                            found[title] = OriginalTest(lines[spec, title], run)
                    self.kept[spec] = structs.replace(self.kept[spec], tests=found)
                    self.ran.add(spec)
                    self.store.save_original(self.kept[spec])
                    finished(spec)
        except (CannotRun, wrapper.NotStarted) as error:
            self.obstacle = self.obstacle or str(error)

    @cached_property
    def _runner(self) -> Playwright:
        root = self.store.root
        package = packages.package_dir(root, "@playwright/test")
        if package is None:
            raise CannotRun("@playwright/test is not installed. Install the project's dependencies.")
        if obstacle := self.profile.original_obstacle():
            raise CannotRun(obstacle)
        return Playwright(root, self.node, package, self.options)

    @cached_property
    def _listing(self) -> Listing:
        try:
            return self.lister()
        except NoListing as error:
            raise CannotRun(
                f"it cannot list the suite ({error}). Make `npx playwright test --list` work."
            ) from None

    def _choose(self, tests: Iterable[PlannedTest]) -> Iterable[ListedTest]:
        """Each test in a project with the options that migrated tests take, and in Chromium if it can."""
        listing, named = self._listing, self.profile.project.config.pages.playwright_project
        main = next(
            (project for project in listing.projects if named and project.name == named), listing.main
        )

        def rank(test: ListedTest) -> tuple[bool, ...]:
            project = test.project
            return bool(project.differences(main)), project.browser != "chromium", project != main

        chosen = {(test.spec, test.title): test for test in sorted(listing.tests, key=rank)[::-1]}
        return [chosen[test.spec, test.title] for test in tests if (test.spec, test.title) in chosen]

    @cached_property
    def _conditions(self) -> str:
        root = self.store.root
        config = playwright_config_file(root)
        text = (root / config).read_bytes() if config else b""
        named = {
            name: os.environ.get(name.decode()) for name in sorted(re.findall(rb"\b[A-Z][A-Z0-9_]+\b", text))
        }
        version = packages.installed_version(root, "@playwright/test")
        settings = sorted(environment.settings({}).items())
        tools = (self.node.version, version, environment.TRACE_VERSION, self.options.allow_network)
        return digest(repr((tools, settings, named)))
