"""Runs `playwright_command`, a project's script around Playwright, for its app and its variables."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from migrator.playwright import environment, watchdog
from migrator.playwright.process import Process, scratch_folder, started

_START_SECONDS = 600
_STOP_SECONDS = 30
_OURS = ("MIGRATE_JOB", watchdog.MARKER)


class NotStarted(Exception):
    """The script did not get as far as Playwright."""


def _next_event(process: Process, seconds: float) -> dict[str, int] | None:
    deadline = time.monotonic() + seconds
    events = process.events(dict[str, int])
    return next((event for event in events if event or time.monotonic() > deadline), None)


@contextmanager
def running(root: Path, command: Sequence[str], *, allow_network: bool) -> Iterator[dict[str, str]]:
    """Gives the variables that the script adds. The app stays up while Playwright waits in our config."""
    if not command:
        yield {}
        return
    own = environment.users_own(allow_network=allow_network)
    held = [*command, "--config", str(environment.SCRIPTS / "held-config.cjs")]
    with scratch_folder() as scratch, started(root, scratch, held, own, {}) as process:
        waiting = _next_event(process, _START_SECONDS)
        if not waiting:
            ending = " ".join(process.log_tail().splitlines()[-5:])
            raise NotStarted(f"`playwright_command` did not start Playwright with its arguments: {ending}")
        holder = psutil.Process(waiting["pid"])
        given = {name: value for name, value in holder.environ().items() if name not in _OURS}
        process.mask.learn_named(given.items())
        yield {name: value for name, value in given.items() if own.get(name) != value}
        (scratch / "events").write_bytes(b"")
        # Its end lets the script go on to clean up.
        with suppress(psutil.NoSuchProcess):
            holder.kill()
        _next_event(process, _STOP_SECONDS)


@cache
def variables(root: Path, command: tuple[str, ...]) -> dict[str, str]:
    """For loading the config, which may insist on them although it needs no server."""
    with running(root, command, allow_network=False) as added:
        return added
