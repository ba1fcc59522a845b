"""Checks a pruning against Playwright's own list of tests, before and after."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from migrator.codemod.planning.order_dependencies import asks_for_its_project
from migrator.codemod.profiles import profile_for
from migrator.codemod.reader.specs import Reader
from migrator.model import PlannedTest, Problem
from migrator.playwright.listed_tests import ListedProject, ListedTest, Listing
from migrator.playwright.listing import NoListing, list_suite
from migrator.project.checkout import Project
from migrator.project.playwright_config_path import playwright_config_file
from migrator.wording import count, grouped

_DROP = "--drop-project NAME accepts losing that project's run"


class ListCheck:
    def __init__(self, project: Project) -> None:
        self.project, self._profile = project, profile_for(project)
        self.config = playwright_config_file(project.root) or "package.json"
        self._reader, self._asking = Reader(project), dict[str, set[str]]()

    @cached_property
    def before(self) -> Listing:
        return list_suite(self.project, self._profile.verify_env(), opt_in=True)

    @cached_property
    def _runs(self) -> dict[tuple[str, str], list[ListedTest]]:
        return grouped(self.before.tests, lambda test: (test.spec, test.title))

    def refusal(self, dropped: Collection[str]) -> Problem | None:
        """Why nothing can be pruned."""
        try:
            names = [project.name for project in self.before.projects]
        except NoListing as error:
            return Problem(self.config, 0, f"prune needs `playwright test --list`, which failed: {error}")
        for name in sorted(set(dropped) - set(names)):
            return Problem(self.config, 0, f'--drop-project: no project "{name}" among {", ".join(names)}')
        return None

    def has_others(self, spec: str, titles: Collection[str]) -> bool:
        return any(file == spec and title not in titles for file, title in self._runs)

    def reason_to_keep(self, test: PlannedTest, dropped: Collection[str]) -> str:
        projects = [run.project for run in self._runs.get((test.spec, test.title), ())]
        if not projects:
            return "Playwright does not list the test under this title"
        for project in projects:
            if served := self.before.served_by(project):
                return f"{_name(project)} is the set-up or teardown of {', '.join(map(_name, served))}"
        # A DOM test ran with the main project's options. A node test has none, and replaces one project.
        main = self.before.main()
        verified = main if test.target == "dom" or main in projects else projects[0]
        rest = [each for each in projects if each.name not in dropped and each != verified]
        others = [each for each in rest if each.departures(verified)]
        if not others:
            if rest and self._asks_for_its_project(test):
                return f"the test reads `testInfo.project`, so it may differ in {_name(rest[0])}; {_DROP}"
            return ""
        options = sorted({option for each in others for option in each.departures(verified)})
        return (
            f"not verified with the options of {', '.join(map(_name, others))} ({', '.join(options)} "
            f"differing from {_name(verified)}); {_DROP}"
        )

    def _asks_for_its_project(self, test: PlannedTest) -> bool:
        if test.spec not in self._asking:
            tests = self._reader.read(test.spec).tests
            self._asking[test.spec] = {each.title for each in tests if asks_for_its_project(each)}
        return test.title in self._asking[test.spec]

    def notices(self, removed: Sequence[PlannedTest]) -> Iterator[str]:
        lost = Counter(run.project for test in removed for run in self._runs[test.spec, test.title])
        if lost:
            runs = (f"{_name(each)} ({each.browser}) {count(n, 'test')}" for each, n in lost.items())
            yield f"No longer run by Playwright: {', '.join(runs)}."
        configs = (file.name for file in sorted(self.project.root.glob("playwright*.config.*")))
        if lost and (others := [n for n in configs if n != self.config]):
            yield f"Only {self.config} was listed. Check whether {', '.join(others)} ran these tests too."

    def objections(
        self, removed: Sequence[PlannedTest], rehearsing: Mapping[str, str | None] | None = None
    ) -> list[Problem]:
        """How the suite, on disk or with the texts in `rehearsing`, differs from the old less `removed`."""
        if not removed:
            return []
        # Playwright still finds a spec whose deletion is only rehearsed.
        deleted = {test.spec: "" for test in removed if rehearsing and rehearsing[test.spec] is None}
        try:
            env = self._profile.verify_env()
            after = list_suite(self.project, env, {**(rehearsing or {}), **deleted}, opt_in=True)
        except NoListing as error:
            return [Problem(self.config, 0, f"Playwright could not list the pruned suite: {error}")]
        gone = {(test.spec, test.title) for test in removed}
        meant = {_key(test): test for test in self.before.tests if (test.spec, test.title) not in gone}
        found = {_key(test): test for test in after.tests}
        faults = [
            (test, "would still, or newly, be listed") for key, test in found.items() if key not in meant
        ]
        for key, test in meant.items():
            if key not in found:
                faults.append((test, "would be lost"))
            elif found[key].expected != test.expected:
                faults.append((test, f"would count as {found[key].expected}, not as {test.expected}"))
            # A test may gain a hook: a shared file's hook belongs to the first spec that loads the file.
            elif lacking := Counter(test.surroundings) - Counter(found[key].surroundings):
                faults.append((test, f"would lose its {', '.join(lacking)}"))
        problems = (
            Problem(test.spec, test.line if test.file == test.spec else 0, f'"{test.title}" {fault}')
            for test, fault in faults
        )
        return list(dict.fromkeys(problems))


def _key(test: ListedTest) -> tuple[str, str, tuple[str, ...]]:
    return test.project.name, test.spec, test.titles


def _name(project: ListedProject) -> str:
    return f'project "{project.name}"' if project.name else "the default project"
