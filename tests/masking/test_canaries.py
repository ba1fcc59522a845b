"""Secrets are planted in every place that a run can find them, and then looked for in all that it leaves."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium
from ports import free_port

from migrator.report import FORMATS, render
from migrator.report.json_report import as_plan, parse

pytestmark = [pytest.mark.slow, needs_chromium]

HERE = Path(__file__).parent
MIGRATE = [sys.executable, "-m", "migrator"]
PLANTED = {
    "e2e/.env.local": "\ufeffexport DB_URL=postgres://me:canary-url-5@localhost/db\r\nAPI_KEY='canary-file-6'\r\n",
    "e2e/.auth/user.json": '{"cookies": [], "origins": [{"origin": "URL", "localStorage": '
    '[{"name": "pass-card", "value": "canary-state-7"}]}]}',
}


class App:
    def __init__(self, folder, *, has_glue=True):
        self.root, self.temporary = shutil.copytree(HERE / "app", folder / "app"), folder / "tmp"
        if has_glue:
            shutil.copytree(HERE / "own_glue", self.root, dirs_exist_ok=True)
        self.temporary.mkdir()
        port = str(free_port())
        for path, text in PLANTED.items():
            (self.root / path).parent.mkdir(exist_ok=True)
            (self.root / path).write_bytes(text.replace('"URL"', f'"http://127.0.0.1:{port}"').encode())
        (self.root / "node_modules").symlink_to(HERE.parents[1] / "node_modules", target_is_directory=True)
        self.env = os.environ | {"APP_PORT": port, "CHROMIUM": CHROMIUM, "TMPDIR": str(self.temporary)}
        self.env |= {"E2E_PASSWORD": "canary-shell-8", "UNUSED": "canary-unused-9"}
        self.env |= {"MIGRATE_PASS_ENV": "E2E_PASSWORD"}

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        # A shell's background job hands down a Ctrl-C that is ignored.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(
            [*MIGRATE, *arguments, "--target=dom"], cwd=self.root, env=self.env, preexec_fn=heed, **pipes
        )

    def leaks(self, word=b"canary-"):
        files = (Path(folder, name) for folder, _, names in os.walk(self.root.parent) for name in names)
        written = (file for file in files if file.is_file() and not str(file).endswith(tuple(PLANTED)))
        return [file for file in written if word in file.read_bytes()]


def test_no_report_and_no_file_holds_a_secret(tmp_path):
    app = App(tmp_path)
    for is_kept in (False, True):
        report, log = app.start("e2e/leaks.spec.ts", "--verify", "--format=json").communicate()
        verdicts = {test["title"]: test["verify"] for test in json.loads(report)["tests"]}
        assert verdicts.pop("fails in a request") is None, "glue has no `request`"
        passing = verdicts.pop("signs in")
        assert (passing["state"], passing["proof"]) == ("verified", "original")
        assert len(verdicts) == 3 and all("***" in verdict["message"] for verdict in verdicts.values())
        for output in (log, *(render(as_plan(parse(report)), format) for format in FORMATS)):
            assert "canary-" not in output
        assert app.leaks() == []
        if is_kept:
            assert "Running originals" not in log
        # With only the originals kept, their masks must still compare with a new run.
        for record in app.root.glob(".migrate/verify/*/run-*.json"):
            record.unlink()


IN_PLACE = """
test(`is named after ${process.env.E2E_PASSWORD}`, () => {});

test("fails on the emulator with secrets on the page", async ({ page }) => {
  await page.getByLabel("Your code").fill(process.env.E2E_PASSWORD!);
  await page.getByRole("button").click();
  await expect(page.getByRole("status")).toContainText("sid");
  // The excerpt of the page truncates this line inside the password.
  const long = `${"x ".repeat(68)}${process.env.E2E_PASSWORD}`;
  await page.evaluate((textContent) => {
    document.body.append(Object.assign(document.createElement("p"), { textContent }));
  }, long);
  if (!Reflect.get(page, "_channel")) throw new Error(await page.getByRole("status").innerText());
});
"""


def test_in_a_web_app_no_report_and_no_lock_holds_a_secret(tmp_path):
    app = App(tmp_path, has_glue=False)
    with (app.root / "e2e/leaks.spec.ts").open("a") as spec:
        spec.write(IN_PLACE)
    report, log = app.start("e2e/leaks.spec.ts", "--verify", "--format=json").communicate()
    verdicts = {test["title"]: test["verify"] for test in json.loads(report)["tests"]}
    assert verdicts.pop("signs in")["original"] == verdicts.pop("is named after ***")["original"] == "passed"
    assert len(verdicts) == 5 and all("***" in verdict["message"] for verdict in verdicts.values())
    assert "x x ***" in verdicts["fails on the emulator with secrets on the page"]["message"]
    for output in (log, *(render(as_plan(parse(report)), format) for format in FORMATS)):
        assert "canary-" not in output
    assert (app.root / "migrate.lock").exists() and app.leaks() == []


def test_no_environment_is_written_and_an_interrupt_leaves_no_secret(tmp_path):
    app = App(tmp_path)
    process = app.start("e2e/waits.spec.ts", "--verify", "--proof=off")
    while not (app.root / "waiting.log").exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    assert app.leaks(b"canary-unused") == []
    process.send_signal(signal.SIGINT)
    assert "canary-" not in "".join(process.communicate())
    assert (process.returncode, app.leaks()) == (130, [])
