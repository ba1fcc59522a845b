"""`migrate exec --watch`: the command again after each save."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

from migrator.playwright.process import scratch_folder
from migrator.project.checkout import Project
from migrator.project.file_watcher import FileWatcher
from migrator.web.command import Command
from migrator.web.execute import CommandResult, Execution
from migrator.wording import log_lines

_PRELOAD = re.compile(r"(^|\s)(-r|--require|--import|--(experimental-)?loader)\b")
_PLAYWRIGHT_ITSELF = re.compile(
    r"((npx |bunx |yarn |pnpm (exec )?|\S*/)?playwright|node \S*playwright(/test)?/cli\.js) test( |$)"
)
# After a failure, Playwright would serve its report until Ctrl-C. Early versions read the second name.
_NO_REPORT_SERVER = {"PLAYWRIGHT_HTML_OPEN": "never", "PW_TEST_HTML_REPORT_OPEN": "never"}


def watch(project: Project, command: Command, engine: str) -> Iterator[CommandResult]:
    """Yields after each run, until one is interrupted."""
    # A script may build the app, and a preload may read any file, so neither may start before the save.
    has_preload = _PRELOAD.search(os.environ.get("NODE_OPTIONS", ""))
    starts_ahead = _PLAYWRIGHT_ITSELF.match(" ".join(command.words)) and not has_preload
    specs: set[Path] = set()
    with scratch_folder() as scratch, closing(FileWatcher(project.root)) as saves:
        for number in count():
            (folder := scratch / str(number)).mkdir()
            run = Execution(project, command, engine, folder, **_NO_REPORT_SERVER)
            if number and starts_ahead:
                run.start(waitsFor=os.getpid())
            saved = saves.wait() if number else []
            are_specs = all(file in specs and file.is_file() for file in saved)
            run.start(saved=[str(file) for file in saved] if are_specs else [])
            ended = run.finish()
            specs |= ended.specs
            notes = [
                f"{os.path.relpath(file)} changes in every run, so its changes no longer start a run."
                for file in saves.end_run()
            ]
            yield replace(ended, summary=ended.summary + (log_lines(notes) if notes else ""))
            if ended.was_interrupted:
                return
