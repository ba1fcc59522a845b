"""How Playwright's `webServer` starts the app: in which Vite mode, and with which variables."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from migrator.readers.playwright_config import PlaywrightConfig
from migrator.readers.values import Arr, Obj, Unknown, Value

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
    # The addresses of the servers that are started beside the app.
    other_servers: list[str] = field(default_factory=list)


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
    for server, launch in zip(servers, launches, strict=True):
        port = server.props.get("port")
        address = f"http://localhost:{port}" if isinstance(port, int) else _text(server.props.get("url"))
        origin = re.match(r"https?://(localhost|127\.0\.0\.1):\d+", address)
        if app.runs_vite and not launch.runs_vite and origin:
            app.other_servers.append(origin[0])
    return app
