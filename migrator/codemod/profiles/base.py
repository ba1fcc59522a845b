"""A profile is all that the tool knows about one kind of app."""

from collections.abc import Sequence

from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.model import DoctorCheck


class Profile(VerifiedApp):
    """The base stands for a project with no harness, which has no target."""

    # The value of `profile` in migrate.toml.
    name = ""
    # Where several fit a checkout, the lowest is taken.
    rank = 0

    def is_evident(self) -> bool:
        """Whether it serves this checkout although migrate.toml does not name it."""
        return False

    def diagnose(self) -> Sequence[DoctorCheck]:
        """This kind of app's own preconditions for running tests."""
        return ()
