"""The text of a first migrate.toml."""

import json

from migrator.init.survey import Survey
from migrator.profiles.spa import VITE_CONFIGS, SpaProfile
from migrator.project.config import CONFIG_VERSION

_HEAD = f"""\
# Settings for `migrate`. Its docs/configuration.md describes every key.
version = {CONFIG_VERSION}
"""

_OWN_HARNESS = """
# This is not a single-page Vite app, so its tests need an in-process harness of yours.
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


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for this one character.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _spa_lines(found: Survey) -> list[str]:
    launch = found.launch
    mode = launch.mode or ("production" if launch.is_build else "development")
    env = ({"NODE_ENV": "production"} if launch.is_build and mode != "production" else {}) | launch.env
    lines = [
        'profile = "spa"',
        f"output_dir = {_quoted(SpaProfile.default_output_dir)}",
        "",
        "[spa]",
        '# The DOM emulator: "happy-dom" or "jsdom".',
        'environment = "happy-dom"',
        '# The Vite mode that the Playwright tests run against. "production" is faster.',
        f"mode = {_quoted(mode)}",
    ]
    if found.vite_configs and found.vite_configs[0] not in VITE_CONFIGS:
        lines += [f"vite_config = {_quoted(found.vite_configs[0])}"]
    name = found.playwright.project.props.get("name")
    if len(found.playwright.projects) > 1 and isinstance(name, str):
        lines += [
            "# The Playwright project whose viewport and options apply.",
            f"playwright_project = {_quoted(name)}",
        ]
    backends = ", ".join(map(_quoted, launch.other_servers or ["http://localhost:3000"]))
    variables = ", ".join(f"{name} = {_quoted(value)}" for name, value in env.items())
    return [
        *lines,
        "# A request that no route answers fails, unless it is for one of these. You start them.",
        f"# backends = [{backends}]",
        "# Variables for the app's build. They win over its .env files.",
        f"env = {{ {variables} }}" if env else '# env = { VITE_API_URL = "http://localhost:3000" }',
    ]


def config_text(found: Survey) -> str:
    if found.profile == "spa":
        return _HEAD + "\n".join(_spa_lines(found)) + "\n"
    return _HEAD + (f"profile = {_quoted(found.profile)}\n" if found.profile else _OWN_HARNESS)
