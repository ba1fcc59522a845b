"""`migrate init --install` turns the released files of a 0.1.0 or 0.2.0 web app back into specs."""

import json
import os
import shutil
import subprocess
import tarfile

import pytest
from chromium import CHROMIUM, needs_chromium
from compat_support import FROZEN, Checkout, run
from ports import free_port

from migrator.project.checkout import Project
from migrator.project.route import route_of

LIST = "migrated-tests/list.migrated.ts"
BUTTON = """
test("has a button", async ({ page }) => {
  await expect(page.getByRole("button")).toBeEnabled();
});
"""


def files(root):
    found = (path for path in root.rglob("*") if path.is_file())
    named = {path.relative_to(root).as_posix(): path for path in found}
    return {
        name: path.read_bytes()
        for name, path in named.items()
        if not name.startswith((".git/", "node_modules/"))
    }


def upgrade(checkout, *args, **options):
    checkout.commit()
    return checkout.migrate("init", "--install", *args, **options)


@pytest.fixture
def notes(tmp_path):
    return Checkout.thaw("notes", tmp_path, "0.2.0")


@pytest.mark.slow
def test_the_diff_brings_back_every_byte(notes, tmp_path):
    before = files(notes.root)
    (tmp_path / "diff").write_bytes(notes.migrate("init", "--install", "--dry-run", text=False).stdout)
    assert files(notes.root) == before
    notes.git("apply", str(tmp_path / "diff"))
    with tarfile.open(FROZEN / "notes/before.tar.gz") as archive:
        first = {each.name: archive.extractfile(each).read() for each in archive}
    first["e2e/list.spec.ts"] += BUTTON.encode()
    assert files(notes.root) == first
    assert route_of(Project.open(notes.root)) == "web"


@pytest.mark.release
@needs_chromium
def test_the_teams_later_work_passes_in_chromium(notes):
    # The second released file moves, and gets a hook and a test that the spec's other tests must not see.
    moved = "migrated-tests/more/button.ts"
    (notes.root / moved).parent.mkdir()
    notes.git("mv", "migrated-tests/list.2.migrated.ts", moved)
    notes.replace(moved, '"./support/spa";', '"../support/spa";\nimport { fill } from "../fill";')
    notes.replace(moved, 'test("has a button"', f'{ADDED}\ntest("has a button"')
    notes.write(
        "migrated-tests/fill.ts", 'export const fill = (page, text) => page.getByLabel("Note").fill(text);'
    )
    notes.replace(LIST, '["jam", "ham"]', '["jam", "ham", "egg"]')
    notes.replace(LIST, 'test("forgets it"', 'test("forgets it on reload"')
    notes.write("migrated-tests/own.migrated.ts", OWN)
    (notes.root / "migrated-tests/own.migrated.ts-snapshots").mkdir()
    notes.write("migrated-tests/own.migrated.ts-snapshots/note.txt", "milk")
    notes.replace(
        "migrated-tests/field.migrated.ts", "// migrate:1", 'test("is there", () => {});\n// migrate:1'
    )
    notes.replace("package.json", '"playwright test"', '"vitest run -c vitest.migrated.config.mts"')
    notes.replace(
        "migrate.toml", "[web]", '# Ours.\nplaywright_command = [\n  "./e2e.sh",\n]\n[web]\nenv = { A = "b" }'
    )

    said = upgrade(notes).stdout

    assert "package.json:5 has `vitest.migrated.config`: use `migrate exec -- ./e2e.sh`" in said
    assert "`web.env` no longer applies" in said
    assert '"with one note > forgets it" was renamed or deleted' in said
    assert notes.read("migrate.toml").endswith(
        '\nversion = 1\n# Ours.\nplaywright_command = [\n  "./e2e.sh",\n]\n'
    )
    assert [path.name for path in (notes.root / "migrated-tests").iterdir()] == ["fill.ts"]
    port = str(free_port())
    command = ["node", "node_modules/@playwright/test/cli.js", "test", "--reporter=json"]
    report = json.loads(run(command, notes.root, CHROMIUM=CHROMIUM or "", COMPAT_PORT=port).stdout)
    assert (report["stats"]["expected"], report["stats"]["skipped"]) == (16, 0)


ADDED = """
test.beforeEach(({ page }) => fill(page, "draft"));

test("keeps a draft", async ({ page }) => {
  await expect(page.getByLabel("Note")).toHaveValue("draft");
});
"""
OWN = """import "./support/spa";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";

test("has data", () => {
  expect(readFileSync(__dirname + "/../e2e/data/note.txt", "utf8")).toMatchSnapshot("note.txt");
});
"""


@pytest.mark.release
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_vite_app_without_its_history(tmp_path, version):
    spa = Checkout.thaw("spa", tmp_path, version)
    assert "migrate init --install" in spa.migrate("init").stdout
    assert spa.changes() == []
    report = json.loads(upgrade(spa, "--format", "json").stdout)
    assert {"path": "e2e/count.spec.ts", "action": "create"}.items() <= next(
        file for file in report["files"] if file["path"] == "e2e/count.spec.ts"
    ).items()
    assert spa.read("e2e/greet.spec.ts") == (FROZEN / "spa/project/e2e/greet.spec.ts").read_text()
    assert spa.read("e2e/count.spec.ts").startswith(
        'import { expect, test } from "./fixtures";\n\ntest("counts"'
    )
    assert not [path for path in spa.root.iterdir() if "migrate" in path.name]
    before = files(spa.root)
    said = spa.migrate("init", "--install").stdout
    assert "needs no set-up" in said and "migrate exec -- npx playwright test" in said and "harness" in said
    assert files(spa.root) == before


def test_a_test_that_only_its_generated_file_has_is_not_deleted(tmp_path):
    spa = Checkout.thaw("spa", tmp_path, "0.1.0")
    spa.replace("e2e/greet.spec.ts", 'test("', 'test("another test ')
    (spa.root / "src/users.migrated.ts").write_text("export const users = [];\n")
    assert "this test is not in e2e/greet.spec.ts" in upgrade(spa, code=2).stderr
    (spa.root / "migrated-tests/greet.migrated.ts").unlink()
    assert "users" not in upgrade(spa, "--dry-run").stdout


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (LIST, "import fs ", 'import { vi } from "vitest";\nimport fs ', f'{LIST}:8: a test needs "vitest"'),
        (
            "e2e/helpers.js",
            "exports",
            'require("../migrated-tests/support/spa");\nexports',
            "e2e/helpers.js:1: ",
        ),
        (LIST, 'test("adds"', 'test(("adds"', f"{LIST}:"),
        ("migrated-tests/support/spa/index.ts", "export", "fix();\nexport", "pass --force"),
        pytest.param(
            LIST,
            ".toBe(true)",
            ".toBe(false)",
            f"{LIST}:44: this test and its other copy at e2e/list.spec.ts:",
            marks=pytest.mark.release,
        ),
        pytest.param(
            "playwright.config.ts",
            "workers",
            'testIgnore: "admin/**", workers',
            "would run none",
            marks=pytest.mark.release,
        ),
    ],
)
def test_nothing_changes_unless_every_test_is_accounted_for(notes, path, old, new, message):
    notes.replace(path, old, new)
    before = files(notes.root)
    assert f"{path}: not committed" in notes.migrate("init", "--install", code=2).stderr
    assert message in upgrade(notes, code=2).stderr
    assert files(notes.root) == before


@pytest.mark.release
def test_npm_removes_the_package_or_nothing_changes(tmp_path):
    spa = Checkout.thaw("spa", tmp_path, "0.2.0")
    # npm gets a node_modules of its own, and Playwright is found further up.
    (spa.root / "node_modules").rename(tmp_path / "node_modules")
    stub = tmp_path / "package"
    stub.mkdir()
    (stub / "package.json").write_text('{"name": "playwright-migrate-runtime", "version": "0.2.0"}')
    tarball = shutil.make_archive(spa.root / "runtime", "gztar", tmp_path, "package")
    name = "playwright-migrate-runtime-0.2.0-00000000.tgz"
    shutil.move(tarball, spa.root / name)
    spa.write("package.json", '{\n  "type": "module"\n}\n')
    spa.write(".npmrc", "offline=true\naudit=false\n")
    run(["npm", "add", "-D", f"./{name}"], spa.root)
    spa.commit()
    diff = spa.migrate("init", "--install", "--dry-run", text=False).stdout
    subprocess.run(["git", "apply", "--check"], cwd=spa.root, input=diff, check=True)

    (tmp_path / "npm").write_text("#!/bin/sh\necho broken > package-lock.json\nkill -INT $PPID\n")
    (tmp_path / "npm").chmod(0o755)
    before = files(spa.root)
    upgrade(spa, code=130, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert files(spa.root) == before

    upgrade(spa)
    assert not [path for path, content in files(spa.root).items() if b"migrate" in content + path.encode()]
    assert not (spa.root / "node_modules/playwright-migrate-runtime").exists()
