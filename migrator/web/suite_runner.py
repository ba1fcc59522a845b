"""Lists a part of the suite, or runs it on one engine, through the team's command."""

import json
import os
import re
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from migrator.errors import InputError
from migrator.model import LockEntry, Problem
from migrator.playwright import environment
from migrator.playwright.options import VerifyOptions
from migrator.playwright.process import DEFAULT_TIMEOUT, Process, scratch_folder, started
from migrator.verify.progress import progress
from migrator.web.command import NOT_JOINED, Command, preloading, proofs_of, require_option
from migrator.web.events import Attempt, Error, Event, Failure, Listed, Place, Teardown, TestsListed, Unusable

_SPEC = re.compile(r"\.(spec|test|e2e|setup)\.[cm]?[jt]sx?$")
_IMPORTER = re.compile(r"(?:imported from|^-) ((?:/|\w:\\).+)$", re.MULTILINE)


def _named_in(message: str) -> list[Place]:
    """Node names the file whose import it cannot find, but gives no stack frame for it."""
    return [Place(file, 0) for file in _IMPORTER.findall(message)]


@dataclass
class Run:
    tests: dict[str, Listed] = field(default_factory=dict)
    gone: list[LockEntry] = field(default_factory=list)
    # By test, with Playwright's retries.
    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    errors: list[Error] = field(default_factory=list)
    # By test, the error of its worker's fixtures.
    teardown_errors: dict[str, Failure] = field(default_factory=dict)
    # Why no test could run on the emulator.
    unusable: str = ""
    has_listing: bool = False
    seconds: float = 0
    log: str = ""


@dataclass
class SuiteRunner:
    root: Path
    command: Command
    paths: Sequence[Path]
    locked: Collection[LockEntry]
    options: VerifyOptions
    shard: tuple[int, int] = (1, 1)
    # The specs that do not load, by absolute path. They would stop the run, so Playwright sees them as empty.
    broken: dict[str, Problem] = field(default_factory=dict)

    def listed(self) -> Run:
        return self._loaded(lambda: self._once("browser", "", ["--list"]))

    def run(
        self, engine: str, label: str, only: Collection[str] | None = None, *, patient: bool = False
    ) -> Run:
        """`patient` lets the page settle: in a browser before each snapshot, on the emulator at the end."""
        arguments = ["--trace=off", "--repeat-each=1", "--max-failures=0", "--global-timeout=0"]
        arguments += [f"--workers={self.options.jobs}"] if self.options.jobs else []
        return self._loaded(lambda: self._once(engine, label, arguments, only, patient))

    def name_of(self, file: str) -> str:
        return Path(os.path.relpath(file, self.root)).as_posix()

    def _loaded(self, attempt: Callable[[], Run]) -> Run:
        run = attempt()
        while run.errors and not run.attempts:
            found = {
                spec.file: Problem(self.name_of(spec.file), spec.line, error.message)
                for error in run.errors
                for spec in [*_named_in(error.message), *reversed(error.places)]
                if _SPEC.search(spec.file) and spec.file not in self.broken
            }
            if not found:
                [error, *_], log = run.errors, run.log if "webServer" in run.errors[0].message else ""
                file, line = next(((self.name_of(at.file), at.line) for at in error.places), ("", 0))
                raise InputError(
                    f"Playwright cannot run the suite: {error.message}\n{log}".strip(), file, line
                )
            self.broken |= found
            run = attempt()
        if not run.has_listing:
            raise InputError(f"{run.unusable or NOT_JOINED.format(self.command)}\n{run.log}".strip())
        return run

    def _once(
        self,
        engine: str,
        label: str,
        arguments: list[str],
        only: Collection[str] | None = None,
        patient: bool = False,
    ) -> Run:
        with scratch_folder() as scratch:
            (scratch / "traces").mkdir()
            variables, option = preloading(scratch, self._variables(scratch))
            trial = {
                "paths": [str(path) for path in self.paths],
                "shard": self.shard,
                "only": None if only is None else list(only),
                "args": [*arguments, "--pass-with-no-tests", f"--output={scratch / 'results'}"],
                "tracer": label and str(environment.SCRIPTS / "trace-playwright.cjs"),
            }
            job = {
                "nodeOption": option,
                "engine": engine,
                "proofs": [
                    each for each in proofs_of(self.root, self.locked) if each["spec"] not in self.broken
                ],
                "trial": trial,
                "traces": str(scratch / "traces"),
                "patient": patient,
                "loopbackOnly": not self.options.allow_network,
            }
            words = self.command.executable()
            with started(self.root, scratch, words, variables, job, folder=self.command.folder) as process:
                return self._follow(process, label)

    def _variables(self, scratch: Path) -> dict[str, str]:
        variables = self.command.environment(environment.users_own(allow_network=self.options.allow_network))
        variables["MIGRATE_REFUSALS"] = str(scratch / "refusals")
        if self.broken:
            (scratch / "overlay.json").write_text(
                json.dumps(dict.fromkeys(self.broken, "")), encoding="utf-8"
            )
            overlay = require_option(environment.SCRIPTS / "file-overlay.cjs")
            variables["NODE_OPTIONS"] = f"{variables.get('NODE_OPTIONS', '')} {overlay}"
            variables["MIGRATE_OVERLAY"] = str(scratch / "overlay.json")
        return variables

    def _follow(self, process: Process, label: str) -> Run:
        run, start = Run(), time.monotonic()
        heard, limit = start, self.options.timeout or DEFAULT_TIMEOUT
        # The tests of each spec that have not ended.
        waiting: dict[str, set[str]] = {}
        kind: Any = Event
        with ExitStack() as shown:
            for event in process.events(kind):
                heard = time.monotonic() if event else heard
                match event:
                    case None if time.monotonic() - heard > limit:
                        raise InputError(
                            f"no test ended for {limit:g} s; try a longer --timeout\n{process.log_tail()}"
                        )
                    case Unusable():
                        run.unusable = event.message
                    case Error():
                        run.errors.append(event)
                    case Teardown():
                        run.teardown_errors |= dict.fromkeys(event.ids, event.error)
                    case TestsListed():
                        run.has_listing = True
                        run.gone += event.gone
                        run.tests |= {test.id: test for test in event.tests}
                        waiting = {}
                        for test in (test for test in event.tests if test.runs and label):
                            waiting.setdefault(test.spec, set()).add(test.id)
                        shown.close()
                        finished = shown.enter_context(progress(label, len(waiting)))
                    case Attempt():
                        run.attempts.setdefault(event.id, []).append(event)
                        if (ended := run.tests.get(event.id)) and ended.spec in waiting:
                            waiting[ended.spec].discard(ended.id)
                            if not waiting[ended.spec]:
                                finished(self.name_of(ended.spec))
        run.seconds, run.log = time.monotonic() - start, process.log_tail()
        return run
