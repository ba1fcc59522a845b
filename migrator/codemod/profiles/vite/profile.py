"""Its tests run on the DOM target, over the app's real entry."""

from collections.abc import Sequence
from functools import cached_property

from migrator.codemod.mapping.context import Context
from migrator.codemod.planning.backend import Backend
from migrator.codemod.profiles.vite import set_up
from migrator.codemod.profiles.vite.app import ViteApp
from migrator.codemod.profiles.vite.dom import SpaDom
from migrator.codemod.profiles.vite.survey import Survey, survey
from migrator.model import OutputFile


class SpaProfile(ViteApp):
    rank = 2

    @cached_property
    def _found(self) -> Survey:
        return survey(self.project)

    def suits(self) -> bool:
        return self._found.is_spa and not self._found.launch.starts_more

    def config_text(self) -> str:
        return "\n".join(set_up.config_lines(self, self._found)) + "\n"

    def set_up_files(self) -> Sequence[OutputFile]:
        return [set_up.vitest_config(self, self._found), set_up.playwright_config(self, self._found)]

    def next_steps(self, test_dir: str) -> Sequence[str]:
        return list(set_up.next_steps(self, self._found, test_dir))

    def backends(self, context: Context) -> Sequence[Backend]:
        return (SpaDom(context, self),)


PROFILE = SpaProfile
