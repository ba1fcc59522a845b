"""`migrate exec`: the team's command, with its proven tests on the emulator."""

import json
import os
import signal
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from migrator.playwright.process import decode_event, scratch_folder
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.masking.mask import mask_for
from migrator.project.paths import files_under
from migrator.project.playwright_config_path import PLAYWRIGHT_CONFIGS
from migrator.web import lock
from migrator.web.command import JOB_OPTION, NOT_JOINED, Command, preloading, proofs_of
from migrator.web.events import Event, Ran, Started, Unusable
from migrator.wording import count, log_lines, one_line

_SHOWN_FALLBACKS = 10
_ROOT_MARKS = ("package.json", CONFIG_NAME, *PLAYWRIGHT_CONFIGS)
_REASONS = {
    "fell-back": "fell back",
    "not-proven": "not proven",
    "changed": "changed since the proof",
    "serial-group": "in a serial group with an unproven test",
    "other-browser": "not in a local Chromium",
    "own-browser": "in a browser that the suite launched",
    "unusable": "since the emulator does not support this Playwright",
}


@dataclass(frozen=True)
class CommandResult:
    code: int
    was_interrupted: bool
    # A few lines on what ran where.
    summary: str = ""
    specs: frozenset[Path] = frozenset()


def execute(project: Project, command: Command, engine: str) -> CommandResult:
    if is_nested():
        return _wait(_start(command, command.environment(os.environ)))
    with scratch_folder() as scratch:
        run = Execution(project, command, engine, scratch)
        run.start()
        return run.finish()


def is_nested() -> bool:
    """The team's own script may call `migrate exec`. Then the outer `migrate` chooses the engines."""
    return JOB_OPTION in os.environ.get("NODE_OPTIONS", "")


class Execution:
    """One run of the command."""

    def __init__(
        self, project: Project, command: Command, engine: str, scratch: Path, **variables: str
    ) -> None:
        self._project, self._command, self._engine, self._scratch = project, command, engine, scratch
        self._variables, self._option = preloading(scratch, command.environment(os.environ | variables))
        self._roots = sorted({project.root, *_roots_below(command.folder)}) if engine == "auto" else []
        self._child: subprocess.Popen[bytes] | None = None
        self._has_proofs = False
        (scratch / "events").touch()

    def start(self, **more_job: object) -> None:
        """Starts the command. If it is already running, only updates the job file."""
        proofs = [proof for root in self._roots for proof in proofs_of(root, lock.read(root))]
        self._has_proofs = bool(proofs)
        job = {"events": str(self._scratch / "events"), "nodeOption": self._option, "engine": self._engine}
        draft = self._scratch / "draft"
        draft.write_text(json.dumps(job | {"proofs": proofs} | more_job), encoding="utf-8")
        draft.replace(self._scratch / "job.json")
        if not self._child or self._child.poll() is not None:
            self._child = _start(self._command, self._variables)

    def finish(self) -> CommandResult:
        assert self._child
        ended = _wait(self._child)
        lines = (self._scratch / "events").read_bytes().split(b"\n")[:-1]
        events: list[Event] = [msgspec.convert(decode_event(line), Event) for line in lines]
        summary = list(_summary(self._project.root, events))
        if not (ended.was_interrupted or any(isinstance(event, Started | Unusable) for event in events)):
            summary.append(f"No test ran on the emulator: {NOT_JOINED.format(self._command)}")
        elif self._engine == "auto" and not self._has_proofs and summary:
            summary.append(f"No test is in a {lock.NAME} yet. To prove some: migrate PATH --verify")
        specs = frozenset(Path(event.spec) for event in events if isinstance(event, Ran))
        return replace(ended, summary=log_lines(summary) if summary else "", specs=specs)


def _roots_below(folder: Path) -> Iterator[Path]:
    """From the top of a monorepo, one command may run the suites of several packages."""
    for file in files_under(folder, endings=(lock.NAME,)):
        # Tools that migrate a database use the name too.
        if file.name == lock.NAME and any(file.with_name(name).is_file() for name in _ROOT_MARKS):
            yield file.parent


def _start(command: Command, variables: dict[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command.executable(), cwd=command.folder, env=variables)


def _wait(child: subprocess.Popen[bytes]) -> CommandResult:
    # A terminal sends its Ctrl-C to the command too, and Playwright skips its teardown on a second one.
    has_terminal = _is_in_foreground()
    received: list[int] = []

    def forward(number: int, _frame: object) -> None:
        received.append(number)
        if not (number == signal.SIGINT and has_terminal):
            child.send_signal(number)

    handlers = {number: signal.signal(number, forward) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        code = child.wait()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return CommandResult(code if code >= 0 else 128 - code, was_interrupted=bool(received))


def _is_in_foreground() -> bool:
    try:
        with open("/dev/tty", "rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return os.name == "nt"


def _summary(root: Path, events: Sequence[Event]) -> Iterator[str]:
    tests = [event for event in events if isinstance(event, Ran)]
    in_browser = [test for test in tests if test.engine == "browser"]
    if tests:
        reasons = Counter(test.why for test in in_browser if test.why).most_common()
        why = ", ".join(f"{number} {_REASONS[reason]}" for reason, number in reasons)
        on_emulator = count(len(tests) - len(in_browser), "test")
        others = f"{len(in_browser)} in the browser{why and f' ({why})'}"
        yield f"migrate: {on_emulator} on the emulator, {others}."
    for message in dict.fromkeys(event.message for event in events if isinstance(event, Unusable)):
        yield f"No test ran on the emulator: {message}."
    fallen = [test for test in tests if test.why == "fell-back"]
    for test in fallen[:_SHOWN_FALLBACKS]:
        name = f"{os.path.relpath(test.spec)}:{test.line} {test.title}{test.project and f' [{test.project}]'}"
        yield f"  {one_line(mask_for(root).text(f'{name} fell back: {_cause(test)}'))}"
    if len(fallen) > _SHOWN_FALLBACKS:
        yield f"  ... and {len(fallen) - _SHOWN_FALLBACKS} more, each with two `engine` annotations."


def _cause(test: Ran) -> str:
    if test.approximation:
        return f"the page now uses the approximation `{test.approximation}`; run --verify on its spec"
    if test.lacks:
        return f"the test needs a browser ({test.lacks})"
    if test.failed_at is None:
        return "along with its serial group, or because an `afterAll` hook failed"
    places = [f" at {os.path.relpath(each.file)}:{each.line}" for each in test.failed_at]
    return f"the test failed on the emulator{''.join(places[:1])}"
