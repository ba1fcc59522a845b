"""Starts vitest once for a batch of files, and yields each file's result as it comes."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from migrator.errors import InputError
from migrator.playwright import environment
from migrator.playwright.options import VerifyOptions
from migrator.playwright.process import DEFAULT_TIMEOUT, Process, Results, Runner, scratch_folder, started
from migrator.playwright.run_results import FileRun, TestPath
from migrator.playwright.toolchain import Node

SEE_DOCTOR = "`migrate doctor` names what the checkout lacks."
_NOT_INCLUDED = "The project's vitest config does not include this file."
# How long vitest may take to shut down after its last file.
_CLOSING_SECONDS = 30


class _Event(msgspec.Struct):
    type: str
    file: str = ""
    message: str = ""
    run: FileRun = msgspec.field(default_factory=FileRun)


@dataclass(frozen=True)
class Vitest(Runner[str]):
    root: Path
    node: Node
    settings: Mapping[str, str]
    options: VerifyOptions
    support_dir: str
    # Whether snapshots are written, and the tests to leave out, each with its file.
    record: bool = True
    skip: Sequence[tuple[str, TestPath]] = ()

    def run(self, files: Mapping[str, str]) -> Results:
        """Runs each file against its snapshot text. No snapshot of the checkout is read or written.

        A file is yielded again if an error turns up after its result. When a file takes vitest down,
        the others continue in a new process.
        """
        batches = [list(files)]
        while batches:
            if names := batches.pop():
                with self._start({file: files[file] for file in names}) as batch:
                    yield from batch.results()
                batches.append([f for f in names if f not in batch.finished and f not in batch.to_run_alone])
                batches += ([file] for file in batch.to_run_alone)

    @contextmanager
    def _start(self, snapshots: Mapping[str, str]) -> Iterator["_Batch"]:
        with scratch_folder() as scratch:
            staged = {file: scratch / f"{number}.snap" for number, file in enumerate(snapshots)}
            for file, text in snapshots.items():
                if text:
                    staged[file].write_text(text, encoding="utf-8", newline="")
            job = {
                "files": list(snapshots),
                "skip": list(self.skip),
                "record": self.record,
                "snapshots": {file: str(path) for file, path in staged.items()},
                "foreign": [str(self.root / self.support_dir)],
            }
            command = [self.node.path, Path(__file__).with_name("scripts") / "driver.mjs"]
            variables = self._environment(scratch)
            with started(self.root, scratch, command, variables, job, tears_down=False) as process:
                yield _Batch(process, staged, self.options.timeout or DEFAULT_TIMEOUT)

    def _environment(self, scratch: Path) -> dict[str, str]:
        network = self.options.allow_network
        variables = environment.isolated(scratch, self.node, self.settings, allow_network=network)
        variables["NODE_COMPILE_CACHE"] = str(self.root / ".migrate" / "verify" / "node-cache")
        if self.options.jobs:
            # These variables override the config, unlike the command line. vitest 4 reads only the first.
            limits = ("MAX_WORKERS", "MAX_FORKS", "MIN_FORKS", "MAX_THREADS", "MIN_THREADS")
            variables |= {f"VITEST_{limit}": str(self.options.jobs) for limit in limits}
        return variables


@dataclass
class _Batch:
    """Follows one vitest process through the lines that driver.mjs writes."""

    process: Process
    staged: Mapping[str, Path]
    limit: float
    finished: dict[str, FileRun] = field(default_factory=dict)
    # When each running file last made progress.
    running: dict[str, float] = field(default_factory=dict)
    ended: set[str] = field(default_factory=set)
    unhandled: dict[str, list[str]] = field(default_factory=dict)
    last_event: float = field(default_factory=time.monotonic)
    to_run_alone: list[str] = field(default_factory=list)
    done: bool = False

    def results(self) -> Results:
        for event in self.process.events(_Event):
            if event:
                yield from self._take(event)
                continue
            now = time.monotonic()
            if self.done and now - self.last_event > _CLOSING_SECONDS:
                break
            stalled = [file for file, since in self.running.items() if now - since > self.limit]
            if stalled or now - self.last_event > self.limit:
                yield from self._abandon(stalled, f"Timed out: no progress for {self.limit:g} s.", "")
                return
        yield from self._exited()

    def _take(self, event: _Event) -> Results:
        self.last_event = time.monotonic()
        if event.type == "started" and event.file not in self.finished:
            self.running[event.file] = self.last_event
        elif event.type == "ended":
            self.ended.add(event.file)
        elif event.type == "finished":
            staged = self.staged[event.file]
            text = staged.read_text(encoding="utf-8") if staged.exists() else ""
            yield self._finish(event.file, replace(event.run, snapshots=text))
        elif event.type == "excluded":
            yield self._finish(event.file, FileRun(errors=(_NOT_INCLUDED,), is_included=False))
        elif event.type == "unhandled":
            for file in [event.file] if event.file in self.staged else self._suspects():
                self.unhandled.setdefault(file, []).append(event.message)
                if file in self.finished:
                    yield self._finish(file, self.finished[file])
        elif event.type == "done":
            self.done = True
        elif event.type == "broken" and not (self.running or self.finished):
            raise InputError(f"vitest could not start: {event.message}\n{SEE_DOCTOR}")

    def _suspects(self) -> list[str]:
        """The files to blame for an error that names no file, which is how vitest reports a dead worker."""
        unfinished = [file for file in self.staged if file not in self.ended and file not in self.finished]
        return [file for file in unfinished if file in self.running] or unfinished or list(self.staged)

    def _finish(self, file: str, run: FileRun) -> tuple[str, FileRun]:
        self.running.pop(file, None)
        self.finished[file] = replace(run, unhandled=tuple(self.unhandled.get(file, ())))
        return file, self.finished[file]

    def _exited(self) -> Results:
        lost = [file for file in self.running if file not in self.ended] or list(self.running)
        if len(lost) > 1:
            # vitest 3 exits when a worker dies, and does not say which worker.
            self.to_run_alone = lost
        else:
            yield from self._abandon(lost, "The test's process died.", self.process.log_tail())

    def _abandon(self, files: Sequence[str], cause: str, detail: str) -> Results:
        if not files and not self.finished:
            detail = "\n".join(dict.fromkeys(m for found in self.unhandled.values() for m in found)) or detail
            raise InputError(f"vitest ran no test. {detail or cause}\n{SEE_DOCTOR}")
        for file in files:
            yield self._finish(file, FileRun(errors=(f"{cause}\n{detail}".strip(),)))
