"""A project that has copies of the runtime's sources, as the first release wrote them."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from migrator.cli import main
from migrator.runtime import package

ROOT = Path(__file__).parents[2]
FROZEN = ROOT / "tests/compat/frozen/spa"
SUPPORT = "migrated-tests/support"
THIN = {"spa-settings.ts", "spa/index.ts", "spa/vitest.ts", "page/index.ts"}


@pytest.fixture
def old(tmp_path):
    root = Path(shutil.copytree(FROZEN / "project", tmp_path / "old"))
    with tarfile.open(FROZEN / "generated.tar.gz") as archive:
        archive.extractall(root, filter="data")
    return root


def migrate(root, *args, code=0):
    result = CliRunner().invoke(main, [*args, "--root", str(root)])
    assert result.exit_code == code, result.output
    return result.output


def support(root):
    files = (file for file in (root / SUPPORT).rglob("*") if file.is_file())
    return {file.relative_to(root / SUPPORT).as_posix(): file.read_bytes() for file in files}


def test_a_run_replaces_the_sources_with_a_few_built_files(old):
    (old / SUPPORT / "page/mine.ts").write_text("export {};\n")
    assert "older than this tool" in migrate(old, "doctor", code=1)
    migrate(old, str(old / "e2e"))
    left = support(old).keys()
    assert {name for name in left if not name.startswith("runtime/")} == THIN | {"page/mine.ts"}
    assert not {"runtime/dyad.mjs", "runtime/steps.mjs"} & left
    assert "older than this tool" not in migrate(old, "doctor", code=1)
    migrate(old, str(old / "e2e"), "--check")


@pytest.mark.parametrize("edited", ["page/locator.ts", "spa/index.ts"])
def test_one_edited_copy_keeps_them_all_until_forced(old, edited):
    file = old / SUPPORT / edited
    file.write_text("// Our fix.\n" + file.read_text(encoding="utf-8"), encoding="utf-8")
    before = support(old)
    assert edited in migrate(old, str(old / "e2e"), code=2)
    assert support(old) == before
    migrate(old, str(old / "e2e"), "--force")
    assert "page/locator.ts" not in support(old)


@pytest.mark.slow
def test_one_command_moves_pruned_tests_to_the_package(old):
    """With the real npm, which takes what it can from the cache that `make setup` has filled."""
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
    assert support(old).keys() == THIN
    assert all(file.read_bytes() == content for file, content in tests.items())
    assert "can run migrated tests" in migrate(old, "doctor")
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
import { createPage, type Page } from "./migrated-tests/support/page/index";
import { settings } from "./migrated-tests/support/spa-settings";
import { migratedTests } from "./migrated-tests/support/spa/vitest";

const page: Page = createPage({}, {});
// @ts-expect-error
page.getByText(1);
migratedTests(settings, "");
"""
