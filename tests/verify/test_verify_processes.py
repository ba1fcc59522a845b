"""Workers, time limits, signals and checkouts that cannot run."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from tiny_project import TinyProject

from migrator.errors import InputError

VERIFY = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
pickle.load(open(sys.argv[1], "rb")).verify(jobs=2)
"""

# On replay, leaves a daemon whose parent has gone, and then never ends.
HANGS_ON_REPLAY = """
import { execFileSync } from "node:child_process";
it("hangs", async () => {
  expect(greeting).toMatchSnapshot();
  if (noted().filter((line) => line === "hanging").length !== 2) return;
  const daemon = `const child = require("child_process").spawn(process.execPath,
    ["-e", "setTimeout(() => {}, 300000)"], { detached: true, stdio: "ignore" });
    child.unref(); process.stdout.write(String(child.pid));`;
  const pid = execFileSync(process.execPath, ["-e", daemon]);
  fs.writeFileSync("pids.log", [process.env.HOME, process.pid, process.ppid, pid, ""].join("\\n"));
  await new Promise(() => {});
}, 300_000);
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_killed_run_leaves_no_process_and_no_snapshot_and_resumes(tmp_path, name):
    project = TinyProject(tmp_path / "project")
    project.output("hanging", HANGS_ON_REPLAY, "hangs")
    project.output("quick", 'it("quick", () => {});', "quick")
    project.write("pids.log", "")
    (tmp_path / "pickle").write_bytes(pickle.dumps(project))
    command = [sys.executable, "-c", VERIFY, tmp_path / "pickle"]
    with subprocess.Popen(command, cwd=Path(__file__).parent, stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(lambda: project.read("pids.log") and project.kept()["quick"] == "verified")
            home, *pids = project.read("pids.log").splitlines()
            assert all(map(is_alive, pids))
        finally:
            run.send_signal(getattr(signal, name))
    wait_until(lambda: not any(map(is_alive, pids)) and not os.path.exists(home))
    assert (project.snapshots("hanging"), project.kept()["hangs"]) == (None, None)

    assert project.states() == {"hangs": "verified", "quick": "verified"}
    assert (project.loads("hanging"), project.loads("quick")) == (3, 2)


def test_a_stuck_file_is_ended_and_the_others_go_on(tmp_path):
    project = TinyProject(tmp_path)
    # vitest starts with the larger file.
    project.output(
        "stuck",
        'it("stuck", () => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });',
        "stuck",
    )
    project.output("fine", 'it("fine", () => {});', "fine")
    verdicts = project.verify(jobs=1, timeout=12)
    assert (verdicts["stuck"].state, verdicts["stuck"].message) == (
        "failed",
        "Timed out: no progress for 12 s.",
    )
    assert project.kept() == {"stuck": None, "fine": "verified"}


@pytest.mark.parametrize("vitest", ["vitest", "vitest3"])
def test_jobs_wins_over_the_projects_cap(tmp_path, vitest):
    cap = {"maxWorkers": 1, "poolOptions": {"forks": {"maxForks": 1}}}
    project = TinyProject(tmp_path, vitest, {**cap, "projects": [{"extends": True, "test": {"name": "p"}}]})
    for name, other in ("ab", "ba"):
        meets = f'await expect.poll(noted, {{ timeout: 60_000 }}).toContain("{other}");'
        project.output(name, f'it("{name}", async () => {{ {meets} }}, 90_000);', name)
    assert project.states(jobs=2) == {"a": "verified", "b": "verified"}


def test_the_network_can_be_allowed(tmp_path):
    project = TinyProject(tmp_path)
    body = 'it("a", () => expect(net.Socket.prototype.connect.name).not.toBe("loopbackOnly"));'
    project.output("a", f'import net from "node:net"; {body}', "a")
    assert project.states(allow_network=True) == {"a": "verified"}
    assert project.states() == {"a": "failed"}


@pytest.mark.parametrize(
    ("vitest", "files", "words"),
    [
        (None, {}, "does not have it installed"),
        (None, {"node_modules/vitest/package.json": '{"version": "2.1.0"}'}, "has 2.1.0"),
        ("vitest", {"vitest.config.js": 'throw new Error("bad config");'}, "bad config"),
        ("vitest3", {"vitest.config.js": 'import "not-installed";'}, "not-installed"),
        ("vitest", {"vitest.config.js": "process.exit(3);"}, "ran no test"),
    ],
)
def test_a_checkout_that_cannot_run_points_at_doctor(tmp_path, vitest, files, words):
    project = TinyProject(tmp_path, vitest)
    project.output("a", 'it("a", () => {});', "a")
    for path, text in files.items():
        project.write(path, text)
    with pytest.raises(InputError, match=f"(?s){words}.*migrate doctor"):
        project.verify()


def test_without_node_it_points_at_doctor(tmp_path, monkeypatch):
    project = TinyProject(tmp_path)
    project.output("a", 'it("a", () => {});', "a")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"needs Node.*migrate doctor"):
        project.verify()
