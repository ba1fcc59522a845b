"""Runs the source tests that have no kept result, in one Playwright project for each set of options."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property

from msgspec import structs

from migrator.codemod.vitest.app import VerifiedApp
from migrator.codemod.vitest.sources import digest
from migrator.codemod.vitest.store import Original, OriginalTest, Store
from migrator.model import PlannedTest
from migrator.playwright import environment, wrapper
from migrator.playwright.listing import ListedTest, Lister, Listing, NoListing
from migrator.playwright.options import VerifyOptions
from migrator.playwright.playwright import CannotRun, Playwright, StrayError
from migrator.playwright.toolchain import Node
from migrator.project import packages
from migrator.verify.progress import progress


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
    warnings: list[str] = field(default_factory=list)
    # By spec and title, the projects in which an original had to run.
    _due: dict[tuple[str, str], set[str]] = field(default_factory=dict)

    def of(self, test: PlannedTest) -> dict[str, OriginalTest]:
        return self.kept[test.spec].of(test.title) if test.spec in self.kept else {}

    def lacks(self, test: PlannedTest) -> bool:
        found = self.of(test)
        return not found or not self._due.get((test.spec, test.title), set()) <= found.keys()

    def run(self, tests: Sequence[PlannedTest]) -> None:
        for spec in {test.spec for test in tests}:
            kept = None if self.options.fresh else self.store.load_original(spec)
            is_current = kept and kept.conditions == self._conditions
            self.kept[spec] = kept if kept and is_current else self.store.new_original(spec, self._conditions)
        # Only Playwright's list tells whether a kept result is the only one that a test needs.
        asked = [test for test in tests if self._has_several or not self.of(test)]
        self._run(asked, lambda test, project: project not in self.of(test), patient=False)

    def run_again(self, runs: Sequence[tuple[PlannedTest, str]]) -> None:
        """A browser may be caught halfway, and a value may be random. A second, slower run shows both."""
        self._run(list(dict(runs)), lambda test, project: (test, project) in runs, patient=True)

    def _run(
        self, tests: Sequence[PlannedTest], is_due: Callable[[PlannedTest, str], bool], *, patient: bool
    ) -> None:
        if not tests:
            return
        try:
            runner = replace(self._runner, patient=patient)
            files: dict[str, list[ListedTest]] = {}
            for test, listed in self._choose(tests):
                if is_due(test, project := self._known_as(listed.project.name)):
                    files.setdefault(listed.spec, []).append(listed)
                    self._due.setdefault((test.spec, test.title), set()).add(project)
            if not files:
                return
            lines = {(test.spec, test.title): test.line for test in tests}
            label = "Running originals again" if patient else "Running originals"
            parts = {self._part(each.spec, each.project.name) for listed in files.values() for each in listed}
            command, network = self.profile.project.config.playwright_command, self.options.allow_network
            with (
                wrapper.running(self.store.root, command, allow_network=network) as added,
                progress(label, len(parts)) as finished,
                closing(
                    replace(runner, added=added, on_part=lambda *part: finished(self._part(*part))).run(files)
                ) as results,
            ):
                for spec, result in results:
                    found = dict(self.kept[spec].tests)
                    for run in result.tests:
                        title = " > ".join(run.path)
                        key = Original.key(title, self._known_as(run.project))
                        if patient:
                            found[key] = structs.replace(found[key], second=run)
                        else:
                            found[key] = OriginalTest(lines[spec, title], run)
                    self.kept[spec] = structs.replace(self.kept[spec], tests=found)
                    self.ran.add(spec)
                    self.store.save_original(self.kept[spec])
        except StrayError as error:
            self.warnings.append(str(error))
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

    @property
    def _has_several(self) -> bool:
        return len(self.profile.playwright_projects) > 1

    def _known_as(self, project: str) -> str:
        return project if self._has_several else ""

    def _part(self, spec: str, project: str) -> str:
        return f"{spec} [{project}]" if self._has_several else spec

    def _choose(self, tests: Iterable[PlannedTest]) -> Iterator[tuple[PlannedTest, ListedTest]]:
        """Each test in the projects with the options that the migrated test takes, in Chromium if it can."""
        names = self.profile.playwright_projects
        main, listed = self._listing.main(names), dict[tuple[str, str], list[ListedTest]]()
        for each in self._listing.tests:
            listed.setdefault((each.spec, each.title), []).append(each)

        def rank(test: ListedTest) -> tuple[bool, ...]:
            project = test.project
            return bool(project.differences(main)), project.browser != "chromium", project != main

        for test in tests:
            runs = listed.get((test.spec, test.title), [])
            if self._has_several:
                taken = {run.project: run for run in runs if run.project.name in names}
                yield from ((test, taken[project]) for project in self._listing.unlike(taken))
            elif runs:
                yield test, min(runs, key=rank)

    @cached_property
    def _conditions(self) -> str:
        root = self.store.root
        version = packages.installed_version(root, "@playwright/test")
        settings = sorted(environment.settings({}).items())
        tools = (self.node.version, version, environment.TRACE_VERSION, self.options.allow_network)
        return digest(repr((tools, settings, self.store.variables)))
