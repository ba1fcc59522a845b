"""A Playwright that has renamed a private part that we use. Its tests run in the browser, and we say so."""

import os
import shutil
from pathlib import Path

import pytest
from chromium import needs_chromium
from web_apps import PLAYWRIGHT, App, installed

pytestmark = [pytest.mark.slow, needs_chromium]

SPEC = """\
const { test, expect } = require("@playwright/test");
test("is in a browser", ({ browser }) => expect(browser.version()).toBeTruthy());
"""
CONFIG = "module.exports = { use: { launchOptions: { executablePath: process.env.CHROMIUM } } };"
SEAMS = ["PW_TEST_REPORTER", "_parallelMode", "runTestGroup", "'done'", "_combinedContextOptions"]


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    app = App(tmp_path_factory.mktemp("whole"), end="oldest")
    app.write({"a.spec.js": SPEC, "playwright.config.js": CONFIG})
    return app.listing()


def rename(app, word):
    modules, source = app.root / "node_modules", installed("oldest")
    modules.unlink()
    shutil.copytree(source / "@playwright", modules / "@playwright", ignore=shutil.ignore_patterns("*.d.ts"))
    shutil.copytree(source / "playwright-core", modules / "playwright-core", copy_function=link_or_copy)
    users = [file for file in modules.glob("@playwright/test/lib/*/*.js") if word in file.read_text()]
    users += [file for file in modules.glob("@playwright/test/lib/index.js") if word in file.read_text()]
    assert users
    for file in users:
        file.write_text(file.read_text().replace(word, f"{word[:2]}x{word[2:]}"))


def link_or_copy(source, target):
    (os.link if Path(source).stat().st_dev == Path(target).parent.stat().st_dev else shutil.copy)(
        source, target
    )


@pytest.mark.parametrize("word", SEAMS)
def test_exec(tmp_path, proofs, word):
    app = App(tmp_path, end="oldest")
    app.write({"a.spec.js": SPEC, "playwright.config.js": CONFIG})
    app.lock(proofs)
    rename(app, word)
    done = app.migrate("exec", "--", *PLAYWRIGHT)
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout + done.stderr
    assert "No test ran on the emulator" in done.stderr or "does not support this Playwright" in done.stderr


def test_verify_proves_nothing(tmp_path):
    app = App(tmp_path, end="oldest")
    app.write({"a.spec.js": SPEC.replace("{ browser }", "{}").replace("browser.version()", "1")})
    rename(app, "runTestGroup")
    done = app.migrate(".", "--verify")
    assert (done.returncode, app.locked()) == (0, []) and "1 unusable" in done.stdout
