"""Playwright starts the app's real server, and the tests load its pages over HTTP."""

import json
from collections.abc import Mapping

from migrator.codemod.profiles.vite.profile import SpaProfile
from migrator.codemod.profiles.vite.set_up import backends_line, project_lines
from migrator.codemod.profiles.web.wrapper import find_wrapper
from migrator.codemod.reader.values import UNDEFINED
from migrator.project.packages import dependencies

_CONFIG = """\
profile = "web"
output_dir = "{output_dir}"
{command}\

[web]
# The DOM emulator: "jsdom" or "happy-dom".
environment = "{environment}"
{project}\
# Requests go only to a test's `baseURL`, to Playwright's `webServer`s, and to these. You start them.
{backends}
"""
_COMMAND = """\
# It starts the app, and passes its arguments on to `playwright test`.
playwright_command = {}
"""


class WebProfile(SpaProfile):
    name = "web"
    rank = 3
    default_environment = "jsdom"
    bundlers = ()
    starts_users_server = True

    @property
    def vite_config(self) -> str:
        """Vite, if the app uses it, is its server's business."""
        return ""

    def suits(self) -> bool:
        signs = [["webServer"], ["use", "baseURL"]]
        # With no address in the config, the set-up or a fixture starts the server.
        signs += [] if "electron" in dependencies(self.project.root) else [["globalSetup"]]
        return any(self._found.playwright.get(*keys) is not UNDEFINED for keys in signs)

    def config_text(self) -> str:
        project = "".join(f"{line}\n" for line in project_lines(self._found))
        wrapper = [] if "webServer" in self._found.playwright.value.props else find_wrapper(self.project)
        command = _COMMAND.format(json.dumps(wrapper, ensure_ascii=False)) if wrapper else ""
        return _CONFIG.format(
            output_dir=self.output_dir,
            command=command,
            environment=self.environment,
            project=project,
            backends=backends_line(self._found),
        )

    def own_settings(self) -> Mapping[str, object]:
        return {"hasOwnServer": True, "playwrightCommand": self.project.config.playwright_command}


PROFILE = WebProfile
