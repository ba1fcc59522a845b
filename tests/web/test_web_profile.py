"""A server-rendered app with a login, a set-up project and a database, from `init` to `prune`."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from chromium import CHROMIUM, needs_chromium
from click.testing import CliRunner

from migrator.cli import main
from migrator.playwright import wrapper
from migrator.project.config import load_config

HERE = Path(__file__).parent
NODE_MODULES = HERE.parents[1] / "node_modules"
VITEST = ["node", "node_modules/vitest/vitest.mjs", "run", "--config", "vitest.migrated.config.ts"]


def run(root, *command):
    env = os.environ | {"CHROMIUM": CHROMIUM or "", "NO_COLOR": "1"}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, encoding="utf-8", timeout=900)


def migrate(root, *args):
    result = run(root, sys.executable, "-m", "migrator", *args, "--format", "json")
    assert result.returncode == 0, result.stderr + result.stdout
    return json.loads(result.stdout)


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def app(tmp_path, port):
    root = shutil.copytree(HERE / "app", tmp_path / "my notes")
    edit(root / "playwright.config.ts", "4390", str(port))
    (root / "node_modules").mkdir()
    for package in NODE_MODULES.glob("[!.]*"):
        (root / "node_modules" / package.name).symlink_to(package, target_is_directory=True)
    run(root, "git", "init")
    migrate(root, "init")
    return root


@pytest.mark.slow
@needs_chromium
def test_from_init_to_prune(app, port):
    result = run(app, sys.executable, "-m", "migrator", ".", "--verify", "--format=json")
    assert result.returncode == 0, result.stderr
    assert re.search(r"Running originals 1/\d: e2e/\S+ \[desktop\]", result.stderr)
    tests = json.loads(result.stdout)["tests"]
    verdicts = {
        test["title"]: (test["verify"]["state"], test["verify"]["proof"]) for test in tests if test["verify"]
    }
    moved = ["a guest is sent to sign in, and needs the password", "adds a note", "deletes a note"]
    moved += ["exports the notes", "a phone is told apart, in each of its pages and contexts"]
    assert verdicts == dict.fromkeys(moved, ("verified", "original"))
    run(app, "git", "add", ".")
    run(app, "git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "Migrate")
    migrate(app, "prune", "e2e")
    assert sorted(file.name for file in (app / "e2e").iterdir()) == [
        "auth.setup.ts",
        "global-setup.ts",
        "notes.spec.ts",
    ]
    assert (app / "e2e/notes.spec.ts").read_text().count("test(") == 1

    # One bug on the server and one in the page, with no state left from Playwright's set-up.
    shutil.rmtree(app / ".auth")
    edit(app / "server.py", "html.escape(text)", "text")
    edit(app / "static/notes.js", 'import("api")', 'import("apis")')
    edit(app / "playwright.config.ts", "workers: 1,", "workers: 1, expect: { timeout: 2500 },")
    report = json.loads(run(app, *VITEST, "--reporter=json").stdout)
    results = [test for file in report["testResults"] for test in file["assertionResults"]]
    # Once for desktop and firefox together, and once for the phone.
    assert sorted(test["title"] for test in results) == sorted([*moved, moved[0]])
    failures = {test["title"]: test["failureMessages"] for test in results if test["status"] != "passed"}
    assert failures.keys() == {"adds a note", "deletes a note"}
    assert 'Failed to resolve module specifier "apis"' in failures["deletes a note"][0]
    runs = (app / "runs.log").read_text().split()
    assert runs == ["up", "down"] * (len(runs) // 2)
    assert not is_listening(port)
    assert not list(app.glob(".migrate-*"))


@pytest.mark.slow
def test_a_run_that_cannot_start_says_why_and_leaves_nothing_running(app, port):
    migrate(app, "e2e")
    config, log = app / "playwright.config.ts", app / "runs.log"
    with subprocess.Popen(VITEST, cwd=app, start_new_session=True, stdout=subprocess.DEVNULL) as killed:
        wait_until(log.exists)
        os.killpg(killed.pid, signal.SIGKILL)
    wait_until(lambda: log.read_text().split() == ["up", "down"] and not is_listening(port))

    verify = [sys.executable, "-m", "migrator", "e2e", "--verify", "--proof=off"]
    # A shell's background job inherits an ignored SIGINT.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(verify, cwd=app, stdout=subprocess.DEVNULL, preexec_fn=heed) as interrupted:
        wait_until(lambda: len(log.read_text().split()) > 2)
        interrupted.send_signal(signal.SIGINT)
    assert (log.read_text().split(), is_listening(port)) == (["up", "down"] * 2, False)

    def failure():
        result = run(app, *VITEST)
        assert result.returncode == 1
        assert not is_listening(port)
        return result.stderr + result.stdout

    edit(app / "e2e/auth.setup.ts", 'await page.goto("/");', 'throw new Error("no account");')
    assert re.search(r'"setup", which the tests depend on, failed.*no account', failure(), re.S)
    edit(config, "python3 server.py", "python3 missing.py")
    assert "missing.py': [Errno 2]" in failure()
    edit(config, "webServer:", "unused:")
    assert f"Nothing answers at http://127.0.0.1:{port}" in failure()


@pytest.mark.parametrize(
    ("config", "command"),
    [
        ("use: { baseURL: process.env.URL }", ("node", "e2e/run.mjs")),
        ("globalSetup: './x.js'", ("node", "e2e/run.mjs")),
        ("webServer: { command: 'x' }", ()),
    ],
)
def test_init_finds_a_script_that_wraps_playwright(tmp_path, config, command):
    scripts = {
        "e2e:other": "node e2e/other.mjs",
        "e2e": "npm run build && node e2e/run.mjs",
        "x": "node x.js",
    }
    script = 'import { spawn } from "node:child_process"; spawn("playwright", process.argv.slice(2));'
    (tmp_path / "e2e").mkdir()
    files = {"package.json": json.dumps({"scripts": scripts}), "x.js": "", "e2e/run.mjs": script}
    files |= {"e2e/other.mjs": script, "playwright.config.js": f"export default {{ {config} }};"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert CliRunner().invoke(main, ["init", "--root", str(tmp_path)]).exit_code == 0
    written = load_config(tmp_path)
    assert (written.profile, written.playwright_command) == ("web", command)


WRAPPER = """
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";

const env = { ...process.env, SHOP: "open" };
spawnSync("node", ["node_modules/@playwright/test/cli.js", "test", ...process.argv.slice(2)], { env });
appendFileSync("runs.log", "down");
"""


@pytest.mark.slow
def test_a_wrapper_supplies_its_variables_for_as_long_as_they_are_needed(app):
    (app / "run.mjs").write_text(WRAPPER)
    with wrapper.running(app, ["node", "run.mjs"], allow_network=False) as added:
        assert added["SHOP"] == "open"
        assert not (app / "runs.log").exists()
    assert (app / "runs.log").read_text() == "down"
    with pytest.raises(wrapper.NotStarted, match="playwright_command"):
        wrapper.variables(app, ("node", "missing.mjs"))


OWN_SERVER = """
import { createServer } from "node:http";
import { expect, test as base } from "@playwright/test";

const test = base.extend({
  address: [
    async ({}, use) => {
      const server = createServer(({ headers }, response) => {
        response.setHeader("content-type", "text/html");
        response.end(`<h1>${headers["accept-language"]} ${headers["x-shop"]}</h1>`);
      });
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      await use(`http://127.0.0.1:${server.address().port}`);
      server.close();
    },
    { scope: "worker" },
  ],
  contextOptions: ({ contextOptions, address }, use) =>
    use({ ...contextOptions, baseURL: address, locale: "fi", viewport: { width: 500, height: 400 } }),
  extraHTTPHeaders: ({}, use) => use({ "x-shop": "open" }),
});

test("reaches the server with the fixtures' options", async ({ page, request, viewport }) => {
  await page.goto("/");
  await expect(page.getByRole("heading")).toHaveText("fi open");
  expect(viewport).toEqual({ width: 500, height: 400 });
  expect(await (await request.get("/")).text()).toContain("open");
});
"""


@pytest.mark.slow
@needs_chromium
def test_a_fixture_may_start_the_server_and_set_the_options(app):
    use = "use: { launchOptions: { executablePath: process.env.CHROMIUM } }"
    (app / "playwright.config.ts").write_text(f'export default {{ testMatch: "own.spec.ts", {use} }};')
    edit(app / "migrate.toml", "playwright_project", "# playwright_project")
    (app / "e2e/own.spec.ts").write_text(OWN_SERVER)
    [test] = migrate(app, "e2e/own.spec.ts", "--verify")["tests"]
    assert (test["verify"]["state"], test["verify"]["proof"]) == ("verified", "original")
