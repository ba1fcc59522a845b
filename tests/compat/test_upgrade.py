"""`migrate init --install` in projects that hold a copy of the runtime, as 0.1.0 and 0.2.0 wrote it."""

import json
import subprocess
import sys

import pytest
from compat_support import ROOT, Checkout

from migrator.codemod.profiles import profile_for
from migrator.codemod.syntax.shaking import exports
from migrator.codemod.syntax.tree import Source
from migrator.project.checkout import Project
from migrator.runtime import package

SUPPORT = {"spa": "migrated-tests/support", "shop": "tests/migrated/support"}
THIN = {"spa-settings.ts", "spa/index.ts", "spa/vitest.ts"}
# What chat_support.ts of 0.2.0 exported. Released tests import these for good.
RELEASED_HELPERS = """
AI_RULES_PROMPT appName chatUrl createApp importApp newChat selectChatMode startApp invoke readSettingsFile
toggleSetting updateSettings Chat approveProposal attachFiles cancelTurn expectSuccess rejectProposal
retryTurn undoTurn Turn appFiles dumpIndexInChat transcript withoutVersionNumbers matchLikePlaywright
poll sleep snapshotText step toPass
"""


def support(checkout):
    folder = checkout.root / SUPPORT[checkout.name]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count"), [("shop", 5), ("spa", 3)])
def test_the_released_tests_of_0_2_0_pass_without_the_copy(tmp_path, name, count):
    checkout = Checkout.thaw(name, tmp_path, "0.2.0")
    assert "files of an earlier runtime" in checkout.migrate("doctor", code=1).stdout
    checkout.upgrade()
    assert not [path for path in support(checkout) if path.startswith(("runtime/", "page/"))]
    assert not [line for line in checkout.changes() if line.endswith((".test.ts", ".migrated.ts", ".snap"))]
    assert [state for file in checkout.vitest().values() for state in file.values()] == ["passed"] * count
    assert "earlier runtime" not in checkout.upgrade()


def test_every_helper_that_a_released_test_may_import_is_offered(corpus_root):
    profile = profile_for(Project.open(corpus_root))
    index = profile.backends(profile.context())[0].support_files()[0]
    assert set(RELEASED_HELPERS.split()) <= exports(Source(index.path, index.content)).keys()


def test_a_run_leaves_the_copy_to_the_tests_that_need_it(tmp_path):
    spa = Checkout.thaw("spa", tmp_path)
    before = support(spa)
    (test,) = (report := spa.json("e2e", "--verify", code=1))["tests"]
    assert test["verify"]["message"].endswith("run `migrate init --install`")
    assert test["verify"]["message"] in report["notices"]
    assert support(spa) == before


@pytest.mark.parametrize("edited", ["page/locator.ts", "spa/index.ts"])
def test_one_edited_file_keeps_the_whole_copy_until_forced(tmp_path, edited):
    spa = Checkout.thaw("spa", tmp_path)
    spa.write(f"{SUPPORT['spa']}/page/mine.ts", "export {};\n")
    spa.write(f"{SUPPORT['spa']}/{edited}", "// Our fix.\n" + spa.read(f"{SUPPORT['spa']}/{edited}"))
    before = support(spa)
    assert edited in spa.upgrade(code=2)
    assert support(spa) == before
    spa.upgrade("--force")
    assert support(spa).keys() == THIN | {"page/mine.ts"}


def test_a_file_of_the_copy_that_the_team_imports_keeps_it(tmp_path):
    spa = Checkout.thaw("spa", tmp_path)
    spa.write("src/own.ts", 'import { createPage } from "../migrated-tests/support/page";\n')
    before = support(spa)
    assert "page/index.ts: src/own.ts imports it" in spa.upgrade("--force", code=2)
    assert support(spa) == before


@pytest.mark.slow
def test_one_command_moves_pruned_tests_to_the_package(tmp_path):
    """With the real npm, which takes what it can from the cache that `make setup` has filled."""
    spa = Checkout.thaw("spa", tmp_path)
    old = spa.root
    (old / "node_modules").unlink()
    (old / "e2e/greet.spec.ts").unlink()
    versions = json.loads((ROOT / "package-lock.json").read_text())["packages"]
    peers = ("vite", "vitest", "happy-dom", "@playwright/test")
    pinned = {name: versions[f"node_modules/{name}"]["version"] for name in peers}
    (old / "package.json").write_text(json.dumps({"type": "module", "devDependencies": pinned}))
    (old / ".npmrc").write_text("prefer-offline=true\naudit=false\n")
    tests = {file: file.read_bytes() for file in old.glob("migrated-tests/*.ts")}

    done = subprocess.run(
        [sys.executable, "-m", "migrator", "init", "--install"], cwd=old, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert support(spa).keys() == THIN
    assert all(file.read_bytes() == content for file, content in tests.items())
    assert "can run migrated tests" in spa.migrate("doctor").stdout
    vitest = ["node", "node_modules/vitest/vitest.mjs", "run", "--config", "vitest.migrated.config.ts"]
    subprocess.run([*vitest, "--reporter=json", "--outputFile=result.json"], cwd=old, capture_output=True)
    result = json.loads((old / "result.json").read_text())
    assert (result["numPassedTests"], result["numTotalTests"]) == (3, 3)
    # The declarations are whole, and the source maps lead to files of the package.
    tsc = ["node", ROOT / "node_modules/typescript/bin/tsc", "--noEmit", "--strict", "--skipLibCheck"]
    (old / "glue.ts").write_text(GLUE)
    options = ["--module", "esnext", "--target", "es2022", "--moduleResolution", "bundler"]
    checked = subprocess.run([*tsc, *options, "glue.ts"], cwd=old, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
    dist = old / "node_modules" / package.NAME / "dist"
    sources = json.loads((dist / "spa.mjs.map").read_text())["sources"]
    assert (dist / "../src/spa/index.ts").is_file() and "../src/spa/index.ts" in sources


GLUE = """
import { createPage, type Page } from "playwright-migrate-runtime/page";
import { settings } from "./migrated-tests/support/spa-settings";
import { migratedTests } from "./migrated-tests/support/spa/vitest";

const page: Page = createPage({}, {});
// @ts-expect-error
page.getByText(1);
migratedTests(settings, "");
"""
