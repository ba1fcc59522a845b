"""A runner's process: started under the watchdog, given a job, and followed through the lines it writes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec

from migrator.playwright.run_results import FileRun
from migrator.project.masking.mask import Mask, mask_for

DEFAULT_TIMEOUT = 600
_TEARDOWN_SECONDS = 20
_TAIL = 1500

Results = Generator[tuple[str, FileRun], None, None]
Event = TypeVar("Event")
Work = TypeVar("Work", contravariant=True)


class Runner(Protocol[Work]):
    """vitest or Playwright. `Work` is what the runner needs to know about each file."""

    def run(self, files: Mapping[str, Work]) -> Results:
        """Runs the files in one process, and yields each one's result as it comes."""


@dataclass
class Process:
    scratch: Path
    watchdog: subprocess.Popen[bytes]
    mask: Mask

    def events(self, kind: type[Event]) -> Iterator[Event | None]:
        """Yields each line that the script writes, until it exits, and None at each poll for more."""
        with (self.scratch / "events").open("rb") as events:
            unread = b""
            while True:
                exited = (self.scratch / "exited").exists() or self.watchdog.poll() is not None
                *lines, unread = (unread + events.read()).split(b"\n")
                for event in map(decode_event, lines):
                    if event.get("type") == "secret":
                        self.mask.learn_named([(event["name"], event["value"])])
                    else:
                        self.mask.learn_from(event)
                        yield msgspec.convert(event, kind)
                if exited:
                    return
                yield None
                time.sleep(0.05)

    def log_tail(self) -> str:
        with suppress(FileNotFoundError), (self.scratch / "log").open("rb") as log:
            # Read more than is shown, so that a secret is masked before the text is cut.
            log.seek(max(0, log.seek(0, os.SEEK_END) - 20 * _TAIL))
            return self.mask.text(log.read().decode("utf-8", "replace"))[-_TAIL:].strip()
        return ""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="migrate-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


@contextmanager
def started(
    root: Path,
    scratch: Path,
    command: Sequence[str | Path],
    variables: Mapping[str, str],
    job: Mapping[str, object],
    *,
    tears_down: bool = True,
    folder: Path | None = None,
) -> Iterator[Process]:
    """The script finds its job through MIGRATE_JOB. Leaving the block ends all of its processes."""
    grace = str(_TEARDOWN_SECONDS if tears_down else 0)
    common = {"root": str(root), "events": str(scratch / "events"), "inherited": list(variables)}
    (scratch / "job.json").write_text(json.dumps({**common, **job}), encoding="utf-8")
    (scratch / "events").touch()
    with (scratch / "log").open("wb") as log:
        watchdog = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("watchdog.py"), scratch, grace, *command],
            cwd=folder or root,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Out of reach of the terminal's Ctrl-C, so that the watchdog survives to clean up.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    try:
        assert watchdog.stdin
        line = json.dumps({**variables, "MIGRATE_JOB": str(scratch / "job.json")})
        watchdog.stdin.write(f"{line}\n".encode())
        watchdog.stdin.flush()
        yield Process(scratch, watchdog, mask_for(root))
    finally:
        watchdog.communicate()


def decode_event(line: bytes) -> dict[str, Any]:
    # JavaScript writes half of a surrogate pair, from a cut message, as an escape that is not valid text.
    text = json.dumps(json.loads(line), ensure_ascii=False)
    return msgspec.json.decode(text.encode("utf-8", "replace"), type=dict[str, Any])
