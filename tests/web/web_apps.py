"""Copies of the sample web apps, and the commands that the tests run in them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
from chromium import CHROMIUM
from ports import free_port

from migrator.model import LockEntry, WebRun
from migrator.playwright.options import VerifyOptions
from migrator.project.checkout import Project
from migrator.web import lock
from migrator.web.command import command_of
from migrator.web.suite_runner import SuiteRunner

HERE = Path(__file__).parent
ENDS = {
    end: HERE.parent / "runtime/ends" / folder
    for end, folder in {"oldest": "oldest-web", "1.40": "oldest", "newest": "newest"}.items()
}
PLAYWRIGHT = ["node", "node_modules/@playwright/test/cli.js", "test"]


def installed(end):
    """WEB_PLAYWRIGHT names a folder with another version to try in the place of the oldest."""
    folder = Path(os.environ.get("WEB_PLAYWRIGHT", ENDS[end]) if end == "oldest" else ENDS[end])
    if not (folder / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs `make setup`")
    return folder / "node_modules"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(port))) == 0


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class App:
    def __init__(self, folder, sample=None, end="newest"):
        self.root = folder.resolve() / "my app"
        shutil.copytree(HERE / sample, self.root) if sample else self.write({"package.json": "{}"})
        (self.root / "node_modules").symlink_to(installed(end), target_is_directory=True)
        self.port, self.other_port = str(free_port()), str(free_port())
        self.env = {name: value for name, value in os.environ.items() if name not in ("CI", "NODE_OPTIONS")}
        self.env |= {"PORT": self.port, "OTHER_PORT": self.other_port, "CHROMIUM": CHROMIUM or ""}

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def start(self, *arguments, **options):
        # A shell's background job hands down a Ctrl-C that is ignored.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        usual = {"cwd": self.root, "env": self.env, "encoding": "utf-8", "preexec_fn": heed}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-m", "migrator", *arguments], **usual | pipes | options)

    def migrate(self, *arguments, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=900)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def listing(self):
        suite = SuiteRunner(
            self.root, command_of(Project.open(self.root), ()), [self.root], (), VerifyOptions()
        )
        with patch.dict(os.environ, self.env):
            tests = suite.listed().tests.values()
        assert not suite.broken
        return [LockEntry(suite.name_of(t.spec), t.title, t.project, t.fingerprint) for t in tests]

    def lock(self, entries):
        """As if they were proven."""
        lock.write(self.root, lock.updated(self.root, WebRun(tuple(entries))))

    def locked(self):
        return sorted((entry.title, entry.project) for entry in lock.read(self.root))

    def attempts(self):
        """Each test's engines, in the order in which the tests first ran."""
        found = {}
        for line in (self.root / "attempts.log").read_text().splitlines():
            title, _, engine = line.replace(" @seam", "").rpartition(": ")
            found.setdefault(title, []).append(engine)
        return found

    def results(self):
        """The tests of Playwright's JSON report, by title. Another project's name follows in brackets."""
        suites = json.loads((self.root / "report.json").read_text())["suites"]
        for suite in suites:
            suites += suite.get("suites", [])
        return {
            spec["title"].replace(" @seam", "")
            + f" [{test['projectName']}]" * (test["projectName"] != "chromium"): test
            for suite in suites
            for spec in suite["specs"]
            for test in spec["tests"]
        }


def engines(test):
    return [each["description"] for each in test["annotations"] if each["type"] == "engine"]
