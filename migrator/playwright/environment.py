"""The environment that tests run in: a temporary home, and none of the user's secrets."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from migrator.playwright.toolchain import Node

SCRIPTS = Path(__file__).parent / "scripts"
# Cached results contain traces, so raise this whenever the tracer's output changes.
TRACE_VERSION = 3

# A secret can have any name, so this is an allowlist.
_SYSTEM = re.compile(
    r"PATH|PATHEXT|SHELL|USER|USERNAME|LOGNAME|LANG|LANGUAGE|LC_\w+|CI|(DY)?LD_LIBRARY_PATH|NODE_PATH"
    r"|PYTHONHOME|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|OS|PROGRAM(FILES.*|DATA|W6432)|PROCESSOR_\w+"
    r"|GIT_EXEC_PATH|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|ESBUILD_BINARY_PATH|DEBUG"
)
_SETTINGS = re.compile(r"TZ|NODE_OPTIONS|VITE_\w+|MIGRATE_\w+")
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|PRIVATE|DSN")

_GIT_CONFIG = """\
[user]
\tname = migrate
\temail = migrate@localhost
[init]
\tdefaultBranch = main
[safe]
\tdirectory = *
"""


def settings(defaults: Mapping[str, str]) -> dict[str, str]:
    """The variables that can change what a test does. The user's values win over the profile's."""
    asked = {name.strip() for name in os.environ.get("MIGRATE_PASS_ENV", "").split(",")} | set(defaults)
    return dict(defaults) | {
        name: value
        for name, value in os.environ.items()
        if value and (name in asked or (_SETTINGS.fullmatch(name) and not _SECRET.search(name)))
    }


def isolated(scratch: Path, node: Node, given: Mapping[str, str], *, allow_network: bool) -> dict[str, str]:
    """Makes a home and a temporary folder in `scratch`, and returns the environment that uses them."""
    home, temporary = scratch / "home", scratch / "tmp"
    home.mkdir()
    temporary.mkdir()
    (home / ".gitconfig").write_text(_GIT_CONFIG, encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if _SYSTEM.fullmatch(name)}
    environment |= given
    environment |= {
        "PATH": os.pathsep.join([str(node.path.parent), environment.get("PATH", os.defpath)]),
        "HOME": str(home),
        "USERPROFILE": str(home),
        "APPDATA": str(home / "AppData" / "Roaming"),
        "LOCALAPPDATA": str(home / "AppData" / "Local"),
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(temporary)),
        "GIT_TERMINAL_PROMPT": "0",
        "NO_COLOR": "1",
        "MIGRATE_VERIFY": "1",
    }
    return environment if allow_network else _loopback_only(environment)


def users_own(*, allow_network: bool) -> dict[str, str]:
    """For the originals, which need the browsers in the real home, and whatever the config reads."""
    # PWDEBUG opens a debugger, and the others write reports.
    ours = re.compile(r"PWDEBUG|PW_TEST_REPORTER|PLAYWRIGHT_LAST_RUN_OUTPUT_FILE")
    environment = {name: value for name, value in os.environ.items() if not ours.fullmatch(name)}
    return environment if allow_network else _loopback_only(environment)


def _loopback_only(environment: dict[str, str]) -> dict[str, str]:
    preload = (SCRIPTS / "loopback-only.cjs").as_posix().replace('"', '\\"')
    options = f'{environment.get("NODE_OPTIONS", "")} --require "{preload}"'
    return environment | {"NODE_OPTIONS": options.strip()}
