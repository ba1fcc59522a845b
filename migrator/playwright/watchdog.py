"""Runs a command, and ends every process that it started when it exits or when our input closes.

    python watchdog.py SCRATCH GRACE COMMAND...

The input is a pipe from `migrate`, with one line: the command's environment as JSON. The system closes
the pipe however `migrate` ends, so even SIGKILL leaves no process and no scratch folder. SCRATCH/exited
appears once the command's processes are gone. Unless the command has succeeded, they first get a Ctrl-C
and GRACE seconds to tear down.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil

# Inherited by every descendant, so that processes that detached from their parent are found too.
MARKER = "MIGRATE_RUN_ID"


def started_by(run: str, since: float) -> set[psutil.Process]:
    found = set(psutil.Process().children(recursive=True))
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.create_time() >= since and process.environ().get(MARKER) == run:
                found.add(process)
    return found


def end_processes(child: subprocess.Popen[bytes], run: str, grace: float) -> None:
    since = psutil.Process().create_time() - 2
    if grace and child.poll() != 0 and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGINT)
        deadline = time.monotonic() + grace
        while (child.poll() is None or started_by(run, since)) and time.monotonic() < deadline:
            time.sleep(0.1)
    # A process can start another between the listing and its own end.
    for _ in range(20):
        processes = started_by(run, since)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        child.wait()
        if not processes:
            return
        time.sleep(0.02)


def main(scratch: Path, grace: float, command: list[str]) -> None:
    released = threading.Event()

    def await_release() -> None:
        os.read(0, 1)
        released.set()

    signal.signal(signal.SIGTERM, lambda *_: released.set())
    run = uuid.uuid4().hex
    try:
        environment = {**json.loads(sys.stdin.readline()), MARKER: run}
        threading.Thread(target=await_release, daemon=True).start()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, start_new_session=True)
        while child.poll() is None and not released.wait(0.05):
            pass
        end_processes(child, run, grace)
        (scratch / "exited").touch()
        released.wait()
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:])
