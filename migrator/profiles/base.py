"""A profile is all that the tool knows about one kind of app."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from migrator.project.checkout import Project

if TYPE_CHECKING:
    from migrator.planning.backend import Backend, Context


@dataclass(frozen=True)
class Finding:
    """One line of `migrate doctor`."""

    ok: bool
    message: str
    remedy: str = ""


class Profile:
    """The base serves a project with no harness: it lists tests and emits none."""

    name = "none"
    default_output_dir = "tests/migrated"
    default_support_dir = "tests/migrated/support"
    # Methods that do the same whatever text they are first given, so that one trace serves every call.
    free_text_calls: tuple[str, ...] = ()

    def __init__(self, project: Project) -> None:
        self.project = project

    @property
    def output_dir(self) -> str:
        return self.project.config.output_dir or self.default_output_dir

    @property
    def support_dir(self) -> str:
        return self.project.config.support_dir or self.default_support_dir

    def backends(self, context: "Context") -> Sequence["Backend"]:
        """The targets that this app offers, cheapest first."""
        return ()

    def verify_env(self) -> Mapping[str, str]:
        """Variables that `--verify` supplies to the tests."""
        return {}

    def vitest_args(self) -> Sequence[str]:
        """What `vitest run` needs to find the migrated tests, such as a `--config`."""
        return ()

    def diagnose(self) -> Sequence[Finding]:
        """This kind of app's own preconditions for running tests."""
        return ()

    def comparable(self, comparison: str, baseline: str, snapshot: str) -> tuple[str, str]:
        """A Playwright baseline and a recorded snapshot, reduced to texts that must be equal."""
        return baseline, snapshot
