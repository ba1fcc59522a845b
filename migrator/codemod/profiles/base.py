"""A profile is all that the tool knows about one kind of app."""

from collections.abc import Sequence

from migrator.codemod.vitest.verified_app import VerifiedApp
from migrator.model import DoctorCheck


class Profile(VerifiedApp):
    """The base class is the profile of a project with no harness, and so with no target."""

    # The value of `profile` in migrate.toml.
    name = ""
    # Where several profiles fit a checkout, the lowest rank wins.
    rank = 0

    def is_evident(self) -> bool:
        """Whether the profile applies to this checkout although migrate.toml does not name it."""
        return False

    def diagnose(self) -> Sequence[DoctorCheck]:
        """This kind of app's own preconditions for running tests."""
        return ()
