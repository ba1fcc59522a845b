"""`migrate init --install` and `doctor`, with a stand-in for the package manager."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from migrator.cli import main
from migrator.runtime import package

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script")

# Does what all four do: writes the manifest and the lock file, and unpacks the tarball.
MANAGER = """
import json, os, pathlib, shutil, sys, tarfile
if sys.argv[1] == "--version":
    sys.exit(print(os.environ.get("VERSION", "10.0.0")))
if sys.argv[1] == "bun.lockb":
    sys.exit()
pathlib.Path(os.environ["LOG"]).write_text(" ".join([pathlib.Path(sys.argv[0]).name, *sys.argv[1:]]))
file = pathlib.Path("package.json")
manifest = json.loads(file.read_text(encoding="utf-8-sig"))
for word in sys.argv[2:]:
    if not word.startswith("-"):
        name, _, source = word.rpartition("@")
        manifest["devDependencies"][name] = source
        if source.startswith("file:"):
            tarfile.open(source[5:]).extractall("node_modules", filter="data")
            shutil.rmtree(f"node_modules/{name}", ignore_errors=True)
            os.rename("node_modules/package", f"node_modules/{name}")
file.write_text(json.dumps(manifest))
if text := os.environ.get("NEW_LOCK"):
    pathlib.Path("yarn.lock").write_text(text)
if lock := os.environ.get("FAIL_AFTER_WRITING"):
    pathlib.Path(lock).write_text("half")
    sys.exit("the registry is down")
"""
FITTING = {"vite": "^7.0.0", "vitest": "^3.2.0", "happy-dom": "^18.0.0", "@playwright/test": "1.55.1"}
DYAD = {"src/testing/chat_flow_harness.ts": "", "src/testing/hybrid_chat_harness.tsx": ""}


@pytest.fixture
def log(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("npm", "pnpm", "yarn", "bun"):
        (tmp_path / "bin" / name).write_text(f"#!{sys.executable}\n{MANAGER}")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    return tmp_path / "log"


@pytest.fixture
def app(tmp_path, log):
    def made(dependencies=FITTING, files=None, **manifest):
        root = tmp_path / "repository" / "my app"
        manifest = {"type": "module", "devDependencies": dependencies} | manifest
        given = {"package.json": json.dumps(manifest), **DYAD}
        for name, text in (given | (files or {})).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
        subprocess.run(["git", "init", "--quiet", root.parent], check=True)
        return root

    return made


def migrate(root, command, *args, code=0):
    result = CliRunner().invoke(main, [command, "--root", str(root), *args])
    assert result.exit_code == code, result.output
    return result


def about_the_runtime(root):
    findings = json.loads(migrate(root, "doctor", "--format", "json", code=1).stdout)["findings"]
    (found,) = [each for each in findings if "runtime" in each["message"]]
    return found


def everything(folder):
    files = (file for file in folder.rglob("*") if {".git", "node_modules"}.isdisjoint(file.parts))
    return {file: file.read_bytes() for file in files if file.is_file()}


@pytest.mark.parametrize(
    ("files", "manifest", "version", "start"),
    [
        ({}, {}, "10.0.0", "npm add -D --include=dev --install-strategy=shallow"),
        ({"../pnpm-lock.yaml": ""}, {}, "10.0.0", "pnpm add -D"),
        ({"pnpm-lock.yaml": ""}, {}, "11.0.0", "pnpm add -D --allow-build=esbuild"),
        ({"pnpm-lock.yaml": ""}, {}, "12.0.0", "pnpm add -D --allow-build=!esbuild"),
        (
            {"pnpm-lock.yaml": "", "pnpm-workspace.yaml": "allowBuilds: {esbuild: true}"},
            {},
            "12.0.0",
            "pnpm add -D --workspace-root",
        ),
        ({"yarn.lock": ""}, {"workspaces": ["a"]}, "1.22.0", "yarn add -D --ignore-workspace-root-check"),
        ({"package-lock.json": ""}, {"workspaces": [], "packageManager": "yarn@4"}, "4.1.0", "yarn add -D"),
        ({"bun.lockb": ""}, {}, "1.2.0", "bun add -D"),
    ],
)
def test_the_projects_own_manager_adds_the_tarball(app, log, monkeypatch, files, manifest, version, start):
    monkeypatch.setenv("VERSION", version)
    root = app(files=files, **manifest)
    migrate(root, "init", "--install")
    (tarball,) = root.glob("*.tgz")
    assert log.read_text() == f"{start} {package.NAME}@file:{tarball.name}"
    assert tarball.read_bytes() == package.tarball()


def test_what_is_missing_is_added_but_not_what_the_workspace_has(app, log):
    root = app({"vite": "^5.1.0"}, {"../package.json": '{"devDependencies": {"@playwright/test": "1.50.0"}}'})
    migrate(root, "init", "--install")
    assert log.read_text().endswith(".tgz vitest@3 happy-dom@20")


@pytest.mark.parametrize("args", [[], ["--install", "--dry-run"]])
def test_nothing_is_installed_unasked(app, log, args):
    root = app()
    output = migrate(root, "init", *args).output
    assert ("Would run npm add" if args else "migrate init --install") in output
    assert not log.exists() and not list(root.glob("*.tgz"))


@pytest.mark.parametrize(
    ("name", "declared", "installed", "oldest"),
    [
        ("vitest", "catalog:", "2.1.3", 3),
        ("vitest", "~1.6.0", "", 3),
        ("happy-dom", "14", "", 17),
    ],
)
def test_a_major_version_is_never_raised(app, log, name, declared, installed, oldest):
    files = {f"node_modules/{name}/package.json": json.dumps({"version": installed})} if installed else {}
    root = app(FITTING | {name: declared}, files)
    before = everything(root)
    output = " ".join(migrate(root, "init", "--install", code=2).output.split())
    assert re.search(rf"{name} .*must be \D+{oldest}.*project has {re.escape(declared)}", output)
    assert not log.exists() and everything(root) == before


@pytest.mark.parametrize("lock", ["../pnpm-lock.yaml", "package-lock.json"])
def test_a_failed_install_changes_nothing(app, monkeypatch, lock):
    manifest = "\ufeff" + json.dumps({"devDependencies": FITTING}, indent="\t").replace("\n", "\r\n")
    root = app(files={"../pnpm-lock.yaml": "whole: {}", "package.json": manifest})
    migrate(root, "init")
    before = everything(root.parent)
    monkeypatch.setenv("FAIL_AFTER_WRITING", lock)
    assert "the registry is down" in migrate(root, "init", "--install", code=2).output
    assert everything(root.parent) == before


def test_an_install_that_moves_a_locked_version_is_undone(app, monkeypatch):
    root = app(files={"yarn.lock": 'postcss@^8.4.0:\n  version "8.4.1"\n'})
    migrate(root, "init")
    before = everything(root)
    monkeypatch.setenv("NEW_LOCK", 'postcss@^8.4.0, postcss@^8.5.0:\n  version "8.5.9"\n')
    assert "changed postcss from 8.4.1 to 8.5.9" in migrate(root, "init", "--install", code=2).output
    assert everything(root) == before


def test_a_dockerfile_that_would_break_stops_the_install_until_it_has_the_line(app, log):
    root = app(files={"Dockerfile": "FROM node\nCOPY package*.json ./\nRUN npm ci\nCOPY . .\n"})
    before, line = everything(root), f"COPY {package.NAME}-*.tgz ./"
    assert f"before line 3 of Dockerfile: {line}" in migrate(root, "init", "--install", code=2).output
    assert not log.exists() and everything(root) == before
    (root / "Dockerfile").write_text((root / "Dockerfile").read_text().replace("RUN", f"{line}\nRUN"))
    migrate(root, "init", "--install")
    assert list(root.glob("*.tgz"))


def test_a_project_with_only_node_tests_gets_no_package(app, log):
    files = {"migrate.toml": 'profile = "harness"\n', "Dockerfile": "COPY package.json .\nRUN npm ci\n"}
    root = app({}, files)
    migrate(root, "init", "--install")
    assert log.read_text().endswith("shallow vitest@4") and not list(root.glob("*.tgz"))


def test_a_protected_manifest_is_not_changed(app, log):
    root = app(files={"migrate.toml": 'protected = ["package.json"]\n'})
    assert "harness file" in migrate(root, "init", "--install", code=2).output
    assert not log.exists()


def test_git_takes_the_tarball_although_it_ignores_others(app):
    root = app(
        files={
            "../.gitignore": "*.tgz\n",
            ".gitignore": "dist\r\nnode_modules",
            "../.gitattributes": "* eol=lf",
        }
    )
    migrate(root, "init", "--install")
    listed = subprocess.check_output(
        ["git", "ls-files", "--others", "--exclude-standard"], cwd=root, text=True
    )
    assert package.tarball_name() in listed
    assert (root / ".gitattributes").read_text() == f"/{package.NAME}-*.tgz binary\n"
    assert (root / ".gitignore").read_bytes().startswith(b"dist\r\nnode_modules\r\n!")


@pytest.mark.parametrize("earlier", [{"version": "0.0.1"}, {"build": "another"}])
def test_doctor_notices_an_older_runtime_and_the_same_command_upgrades_it(app, log, earlier):
    old = f"{package.NAME}-0.0.1-0123abcd.tgz"
    installed = f"node_modules/{package.NAME}/package.json"
    files = {old: "", installed: json.dumps(package.manifest() | earlier)}
    root = app(FITTING | {package.NAME: f"file:{old}"}, files)
    found = about_the_runtime(root)
    assert (found["ok"], found["remedy"]) == (False, "Run `migrate init --install`.")
    assert "older" in found["message"]

    migrate(root, "init", "--install")
    assert [file.name for file in root.glob("*.tgz")] == [package.tarball_name()]
    assert about_the_runtime(root)["ok"]

    log.unlink()
    migrate(root, "init", "--install")
    assert not log.exists()


def test_a_newer_runtime_is_not_downgraded(app, log):
    files = {f"node_modules/{package.NAME}/package.json": '{"version": "99.0.0"}', "new.tgz": ""}
    root = app(FITTING | {package.NAME: "file:new.tgz"}, files)
    assert about_the_runtime(root)["remedy"] == "Upgrade migrate."
    assert "upgrade migrate" in migrate(root, "init", "--install", code=2).output
    assert not log.exists()


LEAVES_A_MARK = 'import fs from "node:fs";\nfs.writeFileSync(new URL(import.meta.url + ".ran"), "");\n'


def test_init_and_doctor_run_nothing_of_the_project(app):
    config = """export default {
  webServer: { command: "node server.mjs", port: 4501 },
  globalSetup: "./reset.mjs",
  projects: [{ name: "setup" }],
};"""
    files = {
        "playwright.config.js": LEAVES_A_MARK + config,
        **dict.fromkeys(("vitest.config.js", "server.mjs", "reset.mjs", "a.spec.js"), LEAVES_A_MARK),
    }
    root = app(files=files)
    (root.parent / "node_modules").symlink_to(Path(__file__).parents[2] / "node_modules")
    migrate(root, "init", "--install")
    assert "can run migrated tests" in migrate(root, "doctor").output
    assert not list(root.glob("*.ran"))


def test_init_writes_the_profile_once_and_names_the_next_steps(app):
    root = app(files={"playwright.config.ts": "export default { testDir: './my e2e' }"})
    assert '+profile = "chat-flow"' in migrate(root, "init", "--dry-run").stdout
    assert not (root / "migrate.toml").exists()
    assert "migrate 'my e2e' --verify" in migrate(root, "init").output
    assert (root / "migrate.toml").read_text().endswith('version = 1\nprofile = "chat-flow"\n')
    (root / "migrate.toml").write_text("# mine")
    assert "Kept your migrate.toml" in migrate(root, "init").output
    assert (root / "migrate.toml").read_text() == "# mine"


def test_a_web_app_needs_no_set_up(app, log):
    root = app()
    shutil.rmtree(root / "src")
    before = everything(root)
    assert "--verify" in migrate(root, "init", "--install").output
    assert everything(root) == before and not log.exists()


@pytest.mark.parametrize(
    ("manifest", "words"),
    [(None, "no package.json"), ("{\n,", "package.json:2"), ("[]", "must be an object")],
)
def test_bad_input_is_named_and_nothing_is_written(app, manifest, words):
    root = app(files={"package.json": manifest or ""})
    if manifest is None:
        (root / "package.json").unlink()
    assert words in migrate(root, "init", code=2).output
    assert not (root / "migrate.toml").exists()
