"""What verification needs to know of a kind of app. Each profile extends it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from migrator.codemod.planning.backend import PlannedApp


class VerifiedApp(PlannedApp):
    # Whether a DOM test loads the app as a browser does, and runs all of the suite's own helpers.
    loads_whole_app = True
    # Whether vitest starts the project's own server, which then needs the user's environment.
    starts_users_server = False

    @cached_property
    def ignores_snapshots(self) -> bool:
        """Whether Playwright passes a test whose baseline does not exist."""
        return self.context().playwright.get("ignoreSnapshots") is True

    @property
    def playwright_projects(self) -> Sequence[str]:
        """The Playwright projects whose options DOM tests take. Empty for the first that serves no other."""
        return ()

    def verify_env(self) -> Mapping[str, str]:
        """Variables that `--verify` supplies to the tests."""
        return {}

    def original_obstacle(self) -> str:
        """What is known, without trying, to keep Playwright from running the suite, and the remedy."""
        return ""

    def vitest_args(self) -> Sequence[str]:
        """What `vitest run` needs to find the migrated tests, such as a `--config`."""
        return ()

    def comparable(self, comparison: str, baseline: str, snapshot: str) -> tuple[str, str]:
        """A Playwright baseline and a recorded snapshot, reduced to texts that must be equal."""
        return baseline, snapshot
