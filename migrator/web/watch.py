"""`migrate exec --watch`: the command again after each save."""

import os
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from migrator.playwright.process import scratch_folder
from migrator.project.checkout import Project
from migrator.project.file_watcher import FileWatcher
from migrator.web.command import Command
from migrator.web.execute import CommandResult, Execution

_SPEC = re.compile(r"\.(spec|test)\.[cm]?[jt]sx?$")
_PLAYWRIGHT_ITSELF = re.compile(
    r"((npx |bunx |yarn |pnpm (exec )?|\S*/)?playwright|node \S*playwright(/test)?/cli\.js) test( |$)"
)
# After a failure, Playwright would serve its report until Ctrl-C. Early versions read the second name.
_NO_REPORT_SERVER = {"PLAYWRIGHT_HTML_OPEN": "never", "PW_TEST_HTML_REPORT_OPEN": "never"}


def watch(project: Project, command: Command, engine: str) -> Iterator[CommandResult]:
    """Yields after each run, until one is interrupted."""
    # A script may build the app before it starts Playwright, so it cannot be started ahead of the save.
    starts_ahead = _PLAYWRIGHT_ITSELF.match(" ".join(command.words))
    with scratch_folder() as scratch, closing(FileWatcher(project.root)) as saves:
        for number in count():
            (folder := scratch / str(number)).mkdir()
            run = Execution(project, command, engine, folder, **_NO_REPORT_SERVER)
            if number and starts_ahead:
                run.start(waitsFor=os.getpid())
            saved = saves.wait() if number else []
            run.start(saved=[str(file) for file in saved] if all(map(_is_spec, saved)) else [])
            ended = run.finish()
            saves.drop_outputs()
            yield ended
            if ended.was_interrupted:
                return


def _is_spec(file: Path) -> bool:
    return bool(_SPEC.search(file.name)) and file.is_file()
