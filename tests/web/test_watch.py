"""`migrate exec --watch`, and the worker that `exec` starts ahead."""

import signal
import subprocess

import pytest
from web_apps import PLAYWRIGHT, App, wait_until

from migrator.project.file_watcher import FileWatcher

SPEC = """const { test, expect } = require("@playwright/test");
test("%s", async ({ page }) => {
  await page.setContent(`<p>${require("./word")}</p>`);
  const seen = [test.info().title, await page.textContent("p"), process.env.GIVEN].join(" ");
  require("fs").appendFileSync("seen.txt", `${seen}\\n`);
});
"""
FILES = {
    "playwright.config.js": 'process.env.GIVEN = "given"; module.exports = { workers: 1 };',
    "a (1).spec.js": SPEC % "a",
    "b.spec.js": SPEC % "b",
    "word.js": 'module.exports = "old";',
    "run.sh": f"cp word.src word.js; {' '.join(PLAYWRIGHT)}",
}


class Watching:
    def __init__(self, app, *command):
        self.app, self.log, self.runs = app, app.root.parent / "log", 0
        with self.log.open("w") as log:
            options = {"stdout": log, "stderr": log}
            self.process = app.start("exec", "--watch", "--engine=emulator", "--", *command, **options)

    def after(self, files):
        """What the tests of the next run saw."""
        self.app.write(files)
        self.runs += 1
        wait_until(
            lambda: self.log.read_text().count("Waiting for a save") == self.runs or self.process.poll()
        )
        seen = self.app.root / "seen.txt"
        self.seen, new = seen.read_text(), seen.read_text().removeprefix(getattr(self, "seen", ""))
        return new.splitlines()

    def end(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


@pytest.mark.slow
@pytest.mark.parametrize("end", ["oldest", "newest"])
def test_a_saved_spec_runs_alone_and_any_other_file_runs_all(tmp_path, end):
    app = App(tmp_path, end=end)
    app.write(FILES)
    watching = Watching(app, *PLAYWRIGHT)
    try:
        assert watching.after({}) == ["a old given", "b old given"]
        assert watching.after({"a (1).spec.js": SPEC % "edited"}) == ["edited old given"]
        assert watching.after({"word.js": 'module.exports = "new";'}) == ["edited new given", "b new given"]
    finally:
        assert watching.end() == 130


@pytest.mark.slow
def test_a_script_starts_only_after_the_save(tmp_path):
    app = App(tmp_path)
    app.write(FILES | {"word.src": FILES["word.js"], ".gitignore": "word.js"})
    subprocess.run(["git", "init", "--quiet"], cwd=app.root, check=True)
    watching = Watching(app, "sh", "run.sh")
    try:
        watching.after({})
        assert watching.after({"word.src": 'module.exports = "built";'}) == ["a built given", "b built given"]
    finally:
        watching.end()


def test_what_a_run_writes_is_no_save(tmp_path):
    watcher = FileWatcher(tmp_path)
    for name in ("report.json", "generated.ts"):
        (tmp_path / name).write_text("1")
    watcher.end_run()
    assert watcher.wait() == [tmp_path / "generated.ts"]
    (tmp_path / "generated.ts").write_text("1")
    watcher.end_run()
    for name in ("server.log", ".app.ts.swp", "app.ts"):
        (tmp_path / name).write_text("1")
    assert watcher.wait() == [tmp_path / "app.ts"]


def test_a_new_folder_is_watched(tmp_path):
    watcher = FileWatcher(tmp_path)
    (tmp_path / "new").mkdir()
    watcher.end_run()
    (tmp_path / "new/page.html").write_text("1")
    assert watcher.wait() == [tmp_path / "new/page.html"]


def test_a_file_that_changes_in_every_run_ends_the_loop(tmp_path):
    watcher = FileWatcher(tmp_path)
    generated = []
    for stamp in "123":
        (tmp_path / "stamp.js").write_text(stamp)
        generated.append(watcher.end_run())
    assert generated == [[], [], [tmp_path / "stamp.js"]]
    (tmp_path / "app.js").write_text("")
    assert watcher.wait() == [tmp_path / "app.js"]


def test_a_linked_folder_is_watched_and_a_circle_is_not_followed(tmp_path):
    for name in ("app", "shared"):
        (tmp_path / name).mkdir()
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path / "app", check=True)
    (tmp_path / "app/shared").symlink_to(tmp_path / "shared")
    (tmp_path / "shared/back").symlink_to(tmp_path / "app")
    watcher = FileWatcher(tmp_path / "app")
    (tmp_path / "shared/x.js").write_text("")
    assert watcher.wait() == [tmp_path / "app/shared/x.js"]
