"""Runs source tests with the project's own Playwright, config, web server and browser."""

import re
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from migrator.project.playwright_file import config_arguments
from migrator.runners import environment
from migrator.runners.listing import ListedTest
from migrator.runners.options import VerifyOptions
from migrator.runners.outcomes import FileRun, TestPath, TestRun
from migrator.runners.process import DEFAULT_TIMEOUT, Process, Results, scratch_folder, started
from migrator.runners.toolchain import Node

_OBSTACLES = {
    "browser": ("its browser does not start", "Install it, such as with `npx playwright install chromium`."),
    "server": (
        "the app does not answer",
        "Start it as you do for `npx playwright test`. If it is on another machine, pass --allow-network.",
    ),
    "fixture": ("a fixture fails before there is a page", "Make `npx playwright test` work here."),
    "": ("Playwright stopped", "Make `npx playwright test` work here."),
}


class CannotRun(Exception):
    """Something other than the tests keeps Playwright from running them. The message has the remedy."""


class _Event(msgspec.Struct):
    type: str
    file: str = ""
    project: str = ""
    message: str = ""
    obstacle: str = ""
    # False if Playwright may try it again: after a failure, or one earlier in its serial group.
    final: bool = True
    run: TestRun = msgspec.field(default_factory=lambda: TestRun((), "pending"))


@dataclass(frozen=True)
class Playwright:
    root: Path
    node: Node
    package: Path
    options: VerifyOptions
    # Gives the page time to come to rest before each look at it.
    patient: bool = False

    def run(self, files: Mapping[str, Collection[ListedTest]]) -> Results:
        """Yields the tests that ran. If something else stopped the others, it then raises CannotRun."""
        tests = [test for each in files.values() for test in each]
        if not tests:
            return
        with scratch_folder() as scratch:
            (scratch / "traces").mkdir()
            job = {
                "cli": str((self.package / "cli.js").resolve()),
                "args": self._arguments(tests, scratch),
                "patient": self.patient,
                "loopbackOnly": not self.options.allow_network,
                "traces": str(scratch / "traces"),
            }
            # Workers inherit Node's arguments. The web server does not.
            preload = ["--require", str(environment.SCRIPTS / "trace-playwright.cjs")]
            command = [str(self.node.path), *preload, str(environment.SCRIPTS / "original.cjs")]
            variables = environment.users_own(allow_network=self.options.allow_network)
            with started(self.root, scratch, command, variables, job) as process:
                wanted = {spec: {(t.project.name, t.titles) for t in each} for spec, each in files.items()}
                yield from _Run(wanted).results(process, self.options.timeout or DEFAULT_TIMEOUT)

    def _arguments(self, tests: Collection[ListedTest], scratch: Path) -> list[str]:
        names = {test.spec.rpartition("/")[2] for test in tests}
        return [
            "test",
            *config_arguments(self.root),
            *(rf"[\\/]{_escaped(name)}$" for name in sorted(names)),
            *(f"--project={name}" for name in sorted({test.project.name for test in tests}) if name),
            "--grep=/" + "|".join(map(_pattern, tests)) + "/",
            f"--reporter={environment.SCRIPTS / 'original.cjs'}",
            f"--output={scratch / 'results'}",
            *("--update-snapshots=none", "--trace=off", "--repeat-each=1", "--max-failures=0"),
            *(["--workers=1"] if self.options.jobs == 1 else []),
        ]


@dataclass
class _Run:
    """Follows one Playwright process through the lines that original.cjs writes."""

    # The project and titles of each spec's tests that have not ended.
    waiting: dict[str, set[tuple[str, TestPath]]]
    ended: dict[str, dict[TestPath, TestRun]] = field(default_factory=dict)
    unable: set[tuple[str, TestPath]] = field(default_factory=set)
    causes: list[tuple[str, str]] = field(default_factory=list)

    def results(self, process: Process, limit: float) -> Results:
        last_event = time.monotonic()
        for event in process.events(_Event):
            if event:
                last_event = time.monotonic()
                yield from self._take(event)
            elif time.monotonic() - last_event > limit:
                self.causes.append(("", f"No test ended for {limit:g} s."))
                break
        unfinished = [spec for spec, tests in self.waiting.items() if tests]
        yield from ((spec, self._result(spec)) for spec in unfinished if spec in self.ended)
        if self.causes and (unfinished or self.unable):
            raise CannotRun(_explained(*self.causes[0]))
        if unfinished and not self.ended:
            raise CannotRun(_explained("", process.log_tail()))

    def _take(self, event: _Event) -> Iterator[tuple[str, FileRun]]:
        run, waiting = event.run, self.waiting.get(event.file, set())
        key = (event.project, run.path)
        if event.type == "error":
            self.causes.append(("", event.message))
        elif event.obstacle:
            self.causes.append((event.obstacle, run.errors[0] if run.errors else ""))
            self.unable.add((event.file, run.path))
        elif key not in waiting and run.state == "failed" and event.final:
            name = " > ".join(run.path)
            self.causes.append(("", f'"{name}" of {event.file} fails: {"".join(run.errors[:1])}'))
        if key not in waiting or (event.obstacle and not event.final):
            return
        if not event.obstacle and (run.state == "passed" or (event.file, run.path) not in self.unable):
            ended = self.ended.setdefault(event.file, {})
            earlier = ended.get(run.path)
            if earlier and earlier.state == "failed":
                run = replace(run, retried=True, errors=earlier.errors)
            ended[run.path] = run
        if event.final:
            waiting.remove(key)
            if not waiting and event.file in self.ended:
                yield event.file, self._result(event.file)

    def _result(self, spec: str) -> FileRun:
        return FileRun(tuple(self.ended[spec].values()))


def _explained(obstacle: str, message: str) -> str:
    cause, remedy = _OBSTACLES[obstacle]
    lines = [line.strip() for line in message.splitlines() if line.strip() and line[0] not in "╔║╚"]
    telling = dict.fromkeys([*lines[:1], *[line for line in lines if line.startswith("[WebServer]")][-2:]])
    return f"{cause} ({' '.join(telling).rstrip('.') or 'it gave no reason'}). {remedy}"


def _pattern(test: ListedTest) -> str:
    """Playwright greps the project, the file and the titles, each followed by its tags."""
    parts = [rf"^\s*(?:@\S+\s+)*{_escaped(test.project.name)}", f".*{_escaped(test.spec.rpartition('/')[2])}"]
    return r"(?:\s+@\S+)*\s*".join([*parts, *map(_escaped, test.titles), "$"])


def _escaped(text: str) -> str:
    """For a JavaScript regular expression that is given as /text/ on one line."""
    return re.sub(r"[^\w -]", lambda m: m[0] if ord(m[0]) > 0x2029 else f"\\u{ord(m[0]):04x}", text)
