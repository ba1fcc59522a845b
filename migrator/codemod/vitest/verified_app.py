"""What verification needs to know of a kind of app. Each profile extends it."""

from collections.abc import Mapping
from functools import cached_property

from migrator.codemod.planning.backend import PlannedApp


class VerifiedApp(PlannedApp):
    @cached_property
    def ignores_snapshots(self) -> bool:
        """Whether Playwright passes a test whose baseline does not exist."""
        return self.context().playwright.get("ignoreSnapshots") is True

    def verify_env(self) -> Mapping[str, str]:
        """Variables that `--verify` supplies to the tests."""
        return {}

    def why_originals_cannot_run(self) -> str:
        """A reason, known in advance, why Playwright cannot run the suite, with the remedy."""
        return ""

    def comparable(self, comparison: str, baseline: str, snapshot: str) -> tuple[str, str]:
        """A Playwright baseline and a recorded snapshot, reduced to texts that must be equal."""
        return baseline, snapshot
