"""The projects and tests of a checkout, as Playwright lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

# Options that choose the browser, or what is recorded of a run.
_BROWSER_OPTIONS = {
    *("browserName", "defaultBrowserType", "channel", "launchOptions", "connectOptions", "headless"),
    *("userAgent", "screen", "deviceScaleFactor", "trace", "video", "screenshot"),
}
# Playwright's defaults for what its desktop devices spell out.
_DEFAULT_OPTIONS = {"viewport": "{ height: 720, width: 1280 }", "isMobile": "false", "hasTouch": "false"}


@dataclass(frozen=True)
class ListedProject:
    name: str
    browser: str = "chromium"
    # The project's `use`. Each value is text, or a digest if it may be a secret.
    options: Mapping[str, str] = field(default_factory=dict, hash=False)
    dependencies: tuple[str, ...] = ()
    teardown: str | None = None
    # Other settings that can change a test's outcome, as text.
    settings: Mapping[str, str] = field(default_factory=dict, hash=False)

    def differences(self, other: "ListedProject") -> list[str]:
        """The options in which two projects differ, other than by browser."""
        ours, theirs = ({**_DEFAULT_OPTIONS, **each.options} for each in (self, other))
        return sorted(key for key in {*ours, *theirs} - _BROWSER_OPTIONS if ours.get(key) != theirs.get(key))

    def departures(self, other: "ListedProject") -> list[str]:
        """The settings that prevent a run in `other` from counting as a run in this project."""
        keys = {*self.settings, *other.settings}
        found = {key for key in keys if self.settings.get(key) != other.settings.get(key)}
        if self.browser == other.browser and self.options.get("userAgent") != other.options.get("userAgent"):
            found.add("userAgent")
        return sorted({*found, *self.differences(other)})


@dataclass(frozen=True)
class ListedTest:
    """One test in one project."""

    # The file that Playwright loads, even when a file that it imports declares the test.
    spec: str
    titles: tuple[str, ...]
    project: ListedProject
    # Where the test is declared.
    file: str = ""
    line: int = 0
    id: str = ""
    # "skipped" for a test that is skipped when the spec loads, and otherwise "passed" or "failed".
    expected: str = "passed"
    # A label for each of the test's hooks, settings and tags.
    surroundings: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return " > ".join(self.titles)


@dataclass(frozen=True)
class Listing:
    projects: tuple[ListedProject, ...]
    tests: tuple[ListedTest, ...]

    def served_by(self, project: ListedProject) -> list[ListedProject]:
        """The projects that use `project` as their set-up or teardown."""
        return [each for each in self.projects if project.name in (*each.dependencies, each.teardown)]

    def main(self) -> ListedProject:
        """The first project that has tests and is not another's set-up or teardown."""
        used = {test.project for test in self.tests}
        served = sorted(
            (each for each in self.projects if not self.served_by(each)), key=lambda p: p not in used
        )
        return next(chain(served, self.projects))
