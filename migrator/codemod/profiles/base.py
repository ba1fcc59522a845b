"""A profile is all that the tool knows about one kind of app."""

from collections.abc import Sequence

from migrator.codemod.vitest.app import VerifiedApp
from migrator.model import Finding, OutputFile

_OWN_HARNESS = """
# This is not a Vite app, and its Playwright config names no server. If a fixture starts one, set
# `profile = "web"` and run `migrate init --install`. Otherwise its tests need an in-process harness of yours.
# `migrate gaps PATH` says what that harness must offer. Then fill in these keys.
# profile = "harness"
# protected = ["tests/harness/**"]
#
# [harness]
# preamble = 'import { startApp } from "../harness";'
# fixture = "app"
#
# [calls]
"""


class Profile(VerifiedApp):
    """The base serves a project with no harness: it lists tests and emits none."""

    # The value of `profile` in migrate.toml.
    name = ""
    # Where several fit a checkout, the lowest is taken.
    rank = 0

    def is_evident(self) -> bool:
        """Whether it serves this checkout although migrate.toml does not name it."""
        return False

    def suits(self) -> bool:
        """Whether `init` should pick it for this checkout."""
        return False

    def config_text(self) -> str:
        """What `init` writes in migrate.toml, below the version."""
        return f'profile = "{self.name}"\n' if self.name else _OWN_HARNESS

    def set_up_files(self) -> Sequence[OutputFile]:
        """The other files that `init` writes."""
        return ()

    def next_steps(self, test_dir: str) -> Sequence[str]:
        """What `init` leaves for the user to do. `test_dir` is quoted for a shell."""
        if not self.name:
            return [f"See what a harness must offer: migrate gaps {test_dir}"]
        return ["Check the set-up: migrate doctor", f"Migrate: migrate {test_dir} --verify"]

    def diagnose(self) -> Sequence[Finding]:
        """This kind of app's own preconditions for running tests."""
        return ()
