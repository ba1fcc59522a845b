"""`--verify` with real runs: suite/trial for the causes, and the example app from shards to `exec`."""

import json
import signal
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from chromium import needs_chromium
from web_apps import PLAYWRIGHT, App, is_listening, wait_until

from migrator.web import lock

pytestmark = [pytest.mark.slow, needs_chromium]

# The step at which the pages first differ, and the first line of the diff.
PARTINGS = {
    "a menu closes itself": ("at expect(getByText('Delete'))", 'browser only:  menuitem "View"'),
    "a menu has closed before its time": ("before press(", 'browser only:  menuitem "View"'),
    "a row was never there": ("before getByRole('button')", 'browser only:  listitem "Row 9"'),
    "a route renders nothing": ("at expect(…).toHaveURL", 'browser only:  heading "Key ***'),
    "a value is read from an empty list": ("at expect(…).toBe(0)", 'browser only:  listitem "Ada"'),
    "a text shows all along": ("before getByLabel('Name')", 'emulator only: text "Sent"'),
    "a text needs no narrow screen": ("before setViewportSize", 'emulator only: text "Menu"'),
    "a link loads a document": ("after getByRole('link')", "browser:  loads no document"),
    "a class was set all along": ("before getByRole('button')", "browser:  the check would still fail"),
    "a spinner never showed": ("before getByRole('button')", "browser:  the check would still fail"),
}
CAUSES = {
    "agrees": None,
    "types something else on each engine": "differs",
    "posts a form with a random token": None,
    "types a random word": None,
    "fills a field whose random id may look numbered": None,
    "sleeps": None,
    "fails on the emulator": "fails-on-emulator",
    "group > waits for another": "serial-group",
    "group > measures": "needs-browser",
    "is skipped": "skipped",
    "is expected to fail": "expected-failure",
    "fails in the browser": "fails-in-browser",
    "is cut off in the page": "cut-off",
    "is cut off in Node": "cut-off",
    **dict.fromkeys(PARTINGS, "differs"),
    "shrugs off what cannot fool its checks": None,
    "shrugs off the page that comes next": None,
    "shrugs off a random name and a spinner": None,
    "measured > loads a shared page": None,
    "measured > finds it loaded": None,
    "hooked > asserts on something else first": "differs",
    "leaves a page open": "lends-page",
    "borrows that page": None,
    "needs a browser in its worker's teardown": "fails-on-emulator",
}


def causes(done):
    assert done.stdout, done.stderr
    return {test["title"]: (test["gaps"] or [{}])[0].get("code") for test in json.loads(done.stdout)["tests"]}


def files(app):
    return {
        file: file.read_bytes() for file in app.root.glob("*") if file.is_file() and file.suffix != ".log"
    }


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("trial"), "suite")
    # A test in the lock has more leeway, so a busy machine does not make it too slow.
    app.lock(e for e in app.listing() if e.spec.startswith("trial") and "cut off" not in e.title)
    before = files(app)
    app.env["SHOP_TOKEN"] = "canary-in-the-page"
    done = app.migrate("trial", "--verify", "--dry-run", "--format=json")
    return SimpleNamespace(app=app, before=before, done=done, report=json.loads(done.stdout))


def test_a_sleep_is_reported_with_its_line(trial):
    [sleep] = [sink for sink in trial.report["web"]["time_sinks"] if sink["count"] == 2]
    line = (trial.app.root / sleep["file"]).read_text().splitlines()[sleep["line"] - 1]
    assert (sleep["code"], "waitForTimeout(600)" in line) == ("sleep", True)


def test_each_test_is_proven_or_has_its_cause(trial):
    assert causes(trial.done) == CAUSES
    proven = trial.report["tests"][0]
    assert (proven["status"], proven["target"], proven["output"]) == ("migrated", "dom", None)
    verify = proven["verify"]
    assert (verify["state"], verify["proof"], verify["projects"]) == ("verified", "original", ["chromium"])
    assert trial.done.returncode == 1


@pytest.mark.parametrize("title", PARTINGS)
def test_the_report_shows_where_the_pages_part(trial, title):
    [test] = (test for test in trial.report["tests"] if test["title"] == title)
    headline, first, *_ = test["verify"]["message"].splitlines()
    step, line = PARTINGS[title]
    assert f": the pages first differ {step}" in headline and first.startswith(line)
    assert "canary" not in trial.done.stdout


def test_only_what_disagrees_runs_again(trial):
    attempts = trial.app.attempts()
    assert attempts["agrees"] == ["browser", "emulator"]
    assert attempts["shrugs off what cannot fool its checks"] == ["browser", "emulator"]
    assert attempts["shrugs off the page that comes next"] == ["browser", "emulator"]
    assert attempts["posts a form with a random token"] == ["browser", "emulator"]
    assert attempts["types a random word"] == ["browser", "emulator"] * 2
    assert attempts["is cut off in Node"] == ["browser"]
    assert "acts and asserts" not in attempts
    assert "On the emulator 2/4: trial/causes.spec.js" in trial.done.stderr


def test_a_dry_run_offers_the_lock_and_writes_nothing(trial):
    [file] = trial.report["files"]
    kept = [json.loads(line)["title"] for line in file["content"].split("\n\n")[1:]]
    assert (file["path"], file["action"]) == (lock.NAME, "update")
    assert sorted(kept) == sorted(title for title, cause in CAUSES.items() if cause in (None, "skipped"))
    used = {each["title"]: each["approximations"] for each in trial.report["web"]["proven"]}
    assert (used["agrees"], used["measured > finds it loaded"]) == ([], ["sizes"])
    assert files(trial.app) == trial.before and not (trial.app.root / "test-results").exists()


def test_the_oldest_playwright_is_traced_too(tmp_path):
    app = App(tmp_path, "suite", "oldest")
    app.lock(entry for entry in app.listing() if entry.title == "agrees")
    done = app.migrate(
        "trial", "--verify", "--format=json", "--", *PLAYWRIGHT, "--grep=agree.spec|never there"
    )
    assert causes(done) == {title: CAUSES[title] for title in [*list(CAUSES)[:2], "a row was never there"]}
    assert (done.returncode, app.locked()) == (0, [("agrees", "chromium")])


def test_with_no_browser_the_lock_stays(tmp_path):
    app = App(tmp_path, "suite")
    app.lock(entry for entry in app.listing() if entry.title == "agrees")
    app.env["CHROMIUM"] = "missing"
    done = app.migrate("trial", "--verify")
    assert (done.returncode, app.locked()) == (2, [("agrees", "chromium")])
    assert "Chromium does not start" in done.stderr


def test_a_path_brings_its_set_up_and_teardown_and_no_other_test(tmp_path):
    app = App(tmp_path)
    logs = (
        'require("@playwright/test").test("NAME", () => require("fs").appendFileSync("order.log", "NAME "));'
    )
    app.write({f"{name}.spec.js": logs.replace("NAME", name) for name in ("up", "asked", "other", "down")})
    projects = [
        {"name": "up", "testMatch": "up.spec.js", "teardown": "down"},
        {"name": "down", "testMatch": "down.spec.js"},
        {"name": "main", "testMatch": ["asked.spec.js", "other.spec.js"], "dependencies": ["up"]},
    ]
    app.write({"playwright.config.js": f"module.exports = {json.dumps({'projects': projects})};"})
    assert (app.migrate("asked.spec.js", "--verify").returncode, app.locked()) == (0, [("asked", "main")])
    assert (app.root / "order.log").read_text() == "up asked down " * 2


WRAPPER = """\
import { spawnSync } from "node:child_process";

const env = { ...process.env, PATH: `node_modules/.bin:${process.env.PATH}` };
const words = ["test", "--project=desktop", "--project=phone", ...process.argv.slice(2)];
process.exit(spawnSync("playwright", words, { env, stdio: "inherit" }).status);
"""


def test_shards_prove_the_example_app_and_exec_then_needs_no_browser(tmp_path):
    app = App(tmp_path, "app")
    config = (app.root / "playwright.config.ts").read_text()
    app.write({"playwright.config.ts": config.replace("4390", app.port), "run.mjs": WRAPPER})
    for part in "12":
        options = ("--verify", "--dry-run", f"--shard={part}/2", "--format=json")
        done = app.migrate("e2e", *options, "--", "node", "run.mjs")
        assert done.returncode == 0, done.stdout + done.stderr
        app.write({f"shards/{part}.json": done.stdout})
    assert app.locked() == []
    done = app.migrate("report", "shards", "--format=json")
    staying = {title: cause for title, cause in causes(done).items() if cause not in (None, "slower")}
    assert (done.returncode, staying) == (
        0,
        {"signs in": "saves-state", "the heading is at the top": "needs-browser"},
    )
    assert len(causes(done)) == 7 and ("deletes a note", "desktop") in app.locked()

    # Whatever a busy machine has found too slow.
    tests = (entry for entry in app.listing() if "heading" not in entry.title)
    app.lock(replace(entry, approximations=("streaming",)) for entry in tests)
    app.env["CHROMIUM"] = "missing"
    done = app.migrate("exec", "--", "node", "run.mjs", "--grep-invert=heading")
    assert done.returncode == 0, done.stdout
    assert done.stderr.endswith("migrate: 7 tests on the emulator, 0 in the browser.\n")
    assert (app.root / "runs.log").read_text().split()[-2:] == ["up", "down"]


@pytest.mark.parametrize(
    ("arguments", "number", "code"),
    [
        (["waits.spec.js", "--verify"], signal.SIGINT, 130),
        (["waits.spec.js", "--verify"], signal.SIGKILL, -9),
        (["exec", "--", *PLAYWRIGHT, "waits"], signal.SIGINT, 130),
    ],
    ids=["Ctrl-C", "kill -9", "Ctrl-C of exec"],
)
def test_a_signal_leaves_no_process_and_the_lock_whole(tmp_path, arguments, number, code):
    app = App(tmp_path, "suite")
    app.write({lock.NAME: '{"version": 1}\n'})
    (scratch := tmp_path / "tmp").mkdir()
    app.env["TMPDIR"] = str(scratch)
    with app.start(*arguments, start_new_session=True) as process:
        wait_until(lambda: (app.root / "waiting.log").exists() or process.poll() is not None)
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == code
    wait_until(lambda: not any(map(is_alive, started)) and not list(scratch.glob("migrate-*")))
    assert not is_listening(app.port)
    assert (app.root / lock.NAME).read_text() == '{"version": 1}\n'


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
