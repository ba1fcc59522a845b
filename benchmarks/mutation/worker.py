"""One vitest, which keeps a test file loaded and runs its tests on request."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import msgspec

from migrator.codemod.profiles import profile_for
from migrator.playwright import environment, toolchain
from migrator.project.checkout import Project
from mutation.workspace import Location

_SCRIPTS = ("driver.mjs", "runner.mjs")
_ROUNDS = 200
# The first DOM file builds the app's bundles.
_LOADING_SECONDS = 600
_CLOSING_SECONDS = 20


class Outcome(msgspec.Struct):
    # Empty if the test passed.
    error: str = ""
    # The mutants whose code ran, whether they were on or off.
    reached: set[int] = set()
    seconds: float = 0


class Stopped(Exception):
    """The benchmark was interrupted, so the run under way says nothing."""


def install_scripts(app: Path) -> None:
    """In the app, from where they find its vitest."""
    (app / ".migrate").mkdir(exist_ok=True)
    for name in _SCRIPTS:
        shutil.copy(Path(__file__).with_name(name), app / ".migrate")


class Worker:
    def __init__(self, app: Path, log: Path, *, records: bool) -> None:
        self._app, self._log, self._records = app, log, records
        self._scratch = Path(tempfile.mkdtemp(prefix="mutants-"))
        self._environment = self._isolated_environment()
        self._driver: subprocess.Popen[str] | None = None
        self._connection: socket.socket | None = None
        self._replies: TextIO | None = None
        self._file = ""
        self._runs = 0
        self._is_stopped = False
        self.reached_on_import: set[int] = set()

    def is_fresh_for(self, test: Location) -> bool:
        """Whether the test would be the first that its process runs."""
        return self._file != test.file or self._runs in (0, _ROUNDS)

    def run(self, test: Location, mutants: Collection[int], limit: float) -> Outcome:
        if self._file != test.file or self._runs == _ROUNDS:
            self.end_process()
            if (loading := self._load(test.file)).error:
                self._kill()
                return loading
            self.reached_on_import |= loading.reached
        self._runs += 1
        return self._ask({"path": test.path, "mutants": list(mutants)}, limit)

    def end_process(self) -> None:
        """The next run gets a new one."""
        if self._connection and self._replies:
            try:
                self._connection.settimeout(_CLOSING_SECONDS)
                self._connection.sendall(b"{}\n")
                self._replies.read()
            except OSError:
                self._kill()
        self._disconnect()

    def stop(self) -> None:
        """May be called from another thread."""
        self._is_stopped = True
        self._kill_processes()

    def close(self) -> None:
        self._kill()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _isolated_environment(self) -> dict[str, str]:
        node = toolchain.find_node(self._app)
        if node is None:
            raise SystemExit("No working `node` is on PATH.")
        self._node = node.path
        settings = environment.settings(profile_for(Project.open(self._app)).verify_env())
        variables = environment.isolated(self._scratch, node, settings, allow_network=False)
        # The tests must check only what they do in a plain run.
        del variables["MIGRATE_VERIFY"]
        return variables | {
            "MUTANTS_SOCKET": str(self._scratch / "socket"),
            "MUTANTS_ROUNDS": str(_ROUNDS),
            "NODE_COMPILE_CACHE": str(self._app / ".migrate" / "node-cache"),
        }

    def _load(self, file: str) -> Outcome:
        address = self._scratch / "socket"
        address.unlink(missing_ok=True)
        with socket.create_server(str(address), family=socket.AF_UNIX) as server:
            server.settimeout(0.2)
            driver = self._driver = self._driver or self._start()
            with suppress(OSError):
                print(json.dumps({"file": file, "records": self._records}), file=driver.stdin, flush=True)
            deadline = time.monotonic() + _LOADING_SECONDS
            while not self._connection and driver.poll() is None and time.monotonic() < deadline:
                self._raise_if_stopped()
                with suppress(TimeoutError):
                    self._connection = server.accept()[0]
        self._raise_if_stopped()
        if not self._connection:
            return Outcome(f"vitest did not start: see {self._log}")
        self._replies, self._file = self._connection.makefile(encoding="utf-8"), file
        return self._ask(None, _LOADING_SECONDS)

    def _start(self) -> subprocess.Popen[str]:
        with self._log.open("a") as log:
            return subprocess.Popen(
                [self._node, ".migrate/driver.mjs"],
                cwd=self._app,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                encoding="utf-8",
                start_new_session=True,
            )

    def _ask(self, request: object, limit: float) -> Outcome:
        assert self._connection and self._replies
        start = time.monotonic()
        try:
            self._connection.settimeout(limit)
            if request:
                self._connection.sendall(f"{json.dumps(request)}\n".encode())
            outcome = msgspec.convert(json.loads(self._replies.readline()), Outcome)
        except (OSError, ValueError) as error:
            self._kill()
            outcome = Outcome(
                f"No end in {limit:.0f} s." if isinstance(error, TimeoutError) else "It crashed."
            )
        self._raise_if_stopped()
        return msgspec.structs.replace(outcome, seconds=time.monotonic() - start)

    def _raise_if_stopped(self) -> None:
        if self._is_stopped:
            raise Stopped

    def _kill_processes(self) -> None:
        if driver := self._driver:
            with suppress(ProcessLookupError):
                os.killpg(driver.pid, signal.SIGKILL)

    def _kill(self) -> None:
        self._kill_processes()
        if self._driver:
            with suppress(OSError):
                self._driver.communicate()
        self._driver = None
        self._disconnect()

    def _disconnect(self) -> None:
        for end in filter(None, (self._replies, self._connection)):
            end.close()
        self._connection, self._replies, self._file, self._runs = None, None, "", 0
