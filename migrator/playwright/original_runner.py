"""Runs source tests with the project's own Playwright, config, web server and browser."""

import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from migrator.playwright import environment
from migrator.playwright.listed_tests import ListedTest
from migrator.playwright.options import VerifyOptions
from migrator.playwright.process import DEFAULT_TIMEOUT, Process, Results, Runner, scratch_folder, started
from migrator.playwright.run_results import FileRun, TestPath, TestRun
from migrator.playwright.toolchain import Node
from migrator.project.packages import manifest
from migrator.project.playwright_config_path import config_arguments

_START_FAILURES = {
    "browser": ("the browser does not start", "Install it, such as with `npx playwright install chromium`."),
    "server": (
        "the app does not answer",
        "Start the app as for `npx playwright test`. If it is on another machine, pass --allow-network.",
    ),
    "fixture": ("a fixture fails before there is a page", "Make `npx playwright test` work here."),
    "": ("Playwright stopped", "Make `npx playwright test` work here."),
}


class CannotRun(Exception):
    """Something other than the tests keeps Playwright from running them. The message has the remedy."""


class StrayError(Exception):
    """All tests ran, but Playwright fails the run for an error that belongs to none of them."""


class _Event(msgspec.Struct):
    type: str
    file: str = ""
    message: str = ""
    obstacle: str = ""
    opened: bool = False
    # False if Playwright may retry the test: it failed, or an earlier test of its serial group did.
    final: bool = True
    run: TestRun = msgspec.field(default_factory=lambda: TestRun((), "pending"))


@dataclass(frozen=True)
class Playwright(Runner[Collection[ListedTest]]):
    root: Path
    node: Node
    package: Path
    options: VerifyOptions
    # Lets the page settle before each read of it.
    patient: bool = False

    def run(self, files: Mapping[str, Collection[ListedTest]]) -> Results:
        """Yields the tests that ran. Then raises CannotRun if the rest could not start."""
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
            command = [str(self.node.path), *preload, str(environment.SCRIPTS / "run-originals.cjs")]
            variables = environment.users_own(allow_network=self.options.allow_network)
            with started(self.root, scratch, command, variables, job) as process:
                wanted = {spec: {(t.project.name, t.titles) for t in each} for spec, each in files.items()}
                yield from _Run(wanted).results(process, self.options.timeout or DEFAULT_TIMEOUT)

    @property
    def _version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", str(manifest(self.package).get("version")))))

    def _arguments(self, tests: Collection[ListedTest], scratch: Path) -> list[str]:
        names = {test.spec.rpartition("/")[2] for test in tests}
        return [
            "test",
            *config_arguments(self.root),
            *(rf"[\\/]{_escaped(name)}$" for name in sorted(names)),
            *(f"--project={name}" for name in sorted({test.project.name for test in tests}) if name),
            "--grep=/" + "|".join(map(_pattern, tests)) + "/",
            f"--reporter={environment.SCRIPTS / 'run-originals.cjs'}",
            f"--output={scratch / 'results'}",
            *("--trace=off", "--repeat-each=1", "--max-failures=0", "--global-timeout=0"),
            # Until 1.50 the flag takes no mode, and means "all". There, trace-playwright.cjs sets the mode.
            *(["--update-snapshots=none"] if self._version >= (1, 50) else []),
            *(["--workers=1"] if self.options.jobs == 1 else []),
        ]


@dataclass
class _Run:
    """Follows one Playwright process through the lines that run-originals.cjs writes."""

    # The project and titles of each spec's tests that have not ended.
    waiting: dict[str, set[tuple[str, TestPath]]]
    attempts: dict[str, dict[tuple[str, TestPath], list[_Event]]] = field(default_factory=dict)
    causes: list[tuple[str, str]] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)
    any_page: bool = False

    def results(self, process: Process, limit: float) -> Results:
        last_event = time.monotonic()
        for event in process.events(_Event):
            if event:
                last_event = time.monotonic()
                self._take(event)
                if event.file in self.attempts and self._is_complete(event.file):
                    yield event.file, self._result(event.file)
                    del self.attempts[event.file]
            elif time.monotonic() - last_event > limit:
                self.causes.append(("", f"No test ended for {limit:g} s."))
                break
        yield from ((spec, result) for spec in self.attempts if (result := self._result(spec)).tests)
        if any(self.waiting.values()) or not all(map(self._is_complete, self.attempts)):
            # With no cause, Playwright has left tests out, as it does when another has `.only`.
            cause = next(iter(self.causes), ("", process.log_tail()))
            raise CannotRun(_explained(*cause) if self.causes or cause[1] else "")
        if self.stray:
            raise StrayError(
                "Playwright reported an error outside any test, which does not affect the tests' results: "
                + " ".join(self.stray[0].split())
            )

    def _take(self, event: _Event) -> None:
        run, key = event.run, (event.run.project, event.run.path)
        self.any_page |= event.opened
        if event.type == "error":
            self.stray.append(event.message)
        if event.type == "error" or event.obstacle:
            self.causes.append((event.obstacle, event.message or run.errors[0]))
        if key in self.waiting.get(event.file, ()):
            self.attempts.setdefault(event.file, {}).setdefault(key, []).append(event)
            if event.final:
                self.waiting[event.file].remove(key)
        elif run.state == "failed":
            self.causes.append(("", f'"{" > ".join(run.path)}" of {event.file} fails: {run.errors[0]}'))

    def _is_complete(self, spec: str) -> bool:
        return not self.waiting[spec] and not any(map(self._could_not_run, self.attempts[spec].values()))

    def _could_not_run(self, attempts: list[_Event]) -> bool:
        cause = attempts[-1].obstacle
        # Where other tests get a page, a fixture that fails is this test's own fault.
        return bool(cause) and not (cause == "fixture" and self.any_page)

    def _result(self, spec: str) -> FileRun:
        tests = self.attempts[spec].values()
        is_obstructed = any(map(self._could_not_run, tests))
        runs = []
        for attempts in tests:
            last = attempts[-1].run
            # "pending" is a test that Playwright left out after an earlier failure.
            if not (self._could_not_run(attempts) or (is_obstructed and last.state == "pending")):
                errors = [error for attempt in attempts for error in attempt.run.errors]
                runs.append(
                    replace(last, retried=bool(errors) and len(attempts) > 1, errors=tuple(errors[:1]))
                )
        return FileRun(tuple(runs))


def _explained(code: str, message: str) -> str:
    cause, remedy = _START_FAILURES[code]
    lines = [line.strip() for line in message.splitlines() if line.strip() and line[0] not in "╔║╚"]
    telling = dict.fromkeys([*lines[:1], *[line for line in lines if line.startswith("[WebServer]")][-2:]])
    return f"{cause} ({' '.join(telling).rstrip('.') or 'no reason was given'}). {remedy}"


def _pattern(test: ListedTest) -> str:
    """Playwright greps the project, the file and the titles, each followed by its tags."""
    parts = [rf"^\s*(?:@\S+\s+)*{_escaped(test.project.name)}", f".*{_escaped(test.spec.rpartition('/')[2])}"]
    return r"(?:\s+@\S+)*\s*".join([*parts, *map(_escaped, test.titles), "$"])


def _escaped(text: str) -> str:
    """For a JavaScript regular expression that is given as /text/ on one line."""
    return re.sub(r"[^\w -]", lambda m: m[0] if ord(m[0]) > 0x2029 else f"\\u{ord(m[0]):04x}", text)
