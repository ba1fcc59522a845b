"""How Playwright's `webServer` starts the app: in which Vite mode, and with which variables."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from migrator.codemod.reader.playwright_config import PlaywrightConfig
from migrator.codemod.reader.values import Arr, Obj, Unknown, Value

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=([^$`]*)")
_RUNNERS = {"npm", "pnpm", "yarn", "bun", "run", "run-script"}


@dataclass
class Launch:
    mode: str = ""
    # Whether it serves a production build, not the sources.
    is_build: bool = False
    runs_vite: bool = False
    vite_config: str = ""
    env: dict[str, str] = field(default_factory=dict)
    # Whether Playwright starts more than the app: a second server, or a global set-up.
    starts_more: bool = False
    # The ports of `baseURL` and of each `webServer`.
    ports: set[str] = field(default_factory=set)

    @property
    def vite_mode(self) -> str:
        return self.mode or ("production" if self.is_build else "development")


def _text(value: Value) -> str:
    """Of `CI ? a : b` this gives b, which is what a developer runs."""
    while isinstance(value, Unknown) and value.sources and not value.is_template:
        value = value.sources[-1]
    return value if isinstance(value, str) else ""


def _words(command: str, scripts: Mapping[str, object], seen: tuple[str, ...] = ()) -> Iterator[str]:
    """A command's words, with package scripts replaced by theirs."""
    try:
        words = shlex.split(command)
    except ValueError:
        return
    for before, word in zip(["", *words], words, strict=False):
        if before in _RUNNERS and word in scripts and word not in seen:
            yield from _words(str(scripts[word]), scripts, (*seen, word))
        else:
            yield from word.split("=", 1) if word.startswith("--") else [word]


def _read_command(command: str, scripts: Mapping[str, object]) -> Launch:
    launch = Launch()
    words = list(_words(command, scripts))
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if assignment := _ASSIGNMENT.fullmatch(word):
            launch.env[assignment[1]] = assignment[2]
        elif word == "vite":
            launch.runs_vite = True
            launch.is_build |= following in ("build", "preview")
        elif launch.runs_vite and word in ("--mode", "-m"):
            launch.mode = following
        elif launch.runs_vite and word in ("--config", "-c"):
            launch.vite_config = following
    return launch


def read_launch(config: PlaywrightConfig, scripts: Mapping[str, object]) -> Launch:
    given = config.value.props.get("webServer")
    choices = (
        given.items if isinstance(given, Arr) else given.sources if isinstance(given, Unknown) else [given]
    )
    servers = [server for server in choices if isinstance(server, Obj)]
    launches = [_read_command(_text(server.props.get("command")), scripts) for server in servers]
    app = next((launch for launch in launches if launch.runs_vite), Launch())
    has_hooks = bool(config.value.props.keys() & {"globalSetup", "globalTeardown"})
    is_several = isinstance(given, Arr) and len(servers) > 1
    app.starts_more = is_several or (bool(servers) and has_hooks)
    addresses = [config.get("use", "baseURL"), *(server.props.get("url") for server in servers)]
    app.ports = {port for address in addresses for port in re.findall(r":(\d+)", _text(address))}
    app.ports |= {str(port) for server in servers if isinstance(port := server.props.get("port"), int)}
    return app
