"""`migrate doctor`, and the checks for a chat-flow checkout."""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from migrator.cli import main
from migrator.codemod.install import doctor
from migrator.codemod.planning.dom.backend import DomBackend
from migrator.codemod.profiles.base import Profile
from migrator.model import DoctorCheck
from migrator.project.checkout import Project
from migrator.rules.dyad.profile import doctor as dyad

VITEST = {"node_modules/vitest/package.json": {"version": "3.2.4"}}
EXE = ".exe" if sys.platform == "win32" else ""
GIT = "cmd/git.exe" if sys.platform == "win32" else "bin/git"


def checkout(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(
            content if isinstance(content, str) else json.dumps(content), encoding="utf-8"
        )
    return Project.open(root)


def problems(findings):
    return [f"{finding.message}. {finding.remedy}" for finding in findings if not finding.ok]


def using(name, files=()):
    return {
        "package.json": {"dependencies": {name: "*"}},
        f"node_modules/{name}/package.json": {},
        **dict(files),
    }


@pytest.fixture(autouse=True)
def plain_machine(monkeypatch, tmp_path_factory):
    for name in ("ELECTRON_OVERRIDE_DIST_PATH", "LOCAL_GIT_DIRECTORY", "GIT_EXEC_PATH"):
        monkeypatch.delenv(name, raising=False)
    config = tmp_path_factory.mktemp("home") / "gitconfig"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return config


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": '\ufeff{"engines": {"node": ">= 18 || ^16.1"}}', **VITEST}, []),
        (
            {"package.json": {"engines": {"node": ">=990 <992"}}, **VITEST},
            ["package.json asks for >=990 <992"],
        ),
        (
            {
                "package.json": {},
                "node_modules/vitest/package.json": {"version": "9.0.0", "engines": {"node": "4"}},
            },
            ["vitest asks for 4"],
        ),
        ({"package.json": {}, "pnpm-lock.yaml": ""}, ["vitest is not installed. Run `pnpm add -D vitest`"]),
        ({"package.json": {}, "node_modules/vitest/package.json": {"version": "2.1.0"}}, ["3 or later"]),
        ({"package.json": {"devDependencies": {"vitest": "3"}}}, ["node_modules: vitest", "`npm install`"]),
        ({}, ["has no package.json"]),
    ],
)
def test_any_project(tmp_path, files, expected):
    found = problems(doctor.diagnose(checkout(tmp_path, files)))
    assert len(found) == len(expected), found
    assert all(words in problem for words, problem in zip(expected, found, strict=True)), found


def test_without_node(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    project = checkout(tmp_path, {"package.json": {}, **VITEST})
    assert problems(doctor.diagnose(project)) == ["Node is not on PATH. Install Node.js."]


def test_the_profile_adds_its_packages_and_checks(tmp_path, monkeypatch):
    class Demanding(Profile):
        def backends(self, context):
            return [
                Mock(spec=DomBackend, target="dom", peers=lambda: ["vitest", "jsdom"], support_files=list)
            ]

        def diagnose(self):
            return [DoctorCheck(False, "Its own", "Fix it.")]

    monkeypatch.setattr(doctor, "profile_for", Demanding)
    found = problems(doctor.diagnose(checkout(tmp_path, {"package.json": {}, **VITEST})))
    assert found == [
        "The DOM target needs jsdom. Run `migrate init --install`.",
        "DOM tests need the runtime, playwright-migrate-runtime. Run `migrate init --install`.",
        "Its own. Fix it.",
    ]


def test_the_command(tmp_path):
    def run(*args):
        return CliRunner().invoke(main, ["doctor", "--root", str(tmp_path), *args])

    checkout(tmp_path, {"package.json": {}, "migrate.toml": 'profile = "harness"'})
    text, as_json, as_github = run(), run("--format", "json"), run("--format", "github")
    assert (text.exit_code, as_json.exit_code, as_github.exit_code) == (1, 1, 1)
    assert "FAIL  vitest is not installed\n      Run `npm add -D vitest`.\n" in text.stdout
    assert [finding["ok"] for finding in json.loads(as_json.stdout)["findings"]] == [True, True, False]
    assert "::error" in as_github.stdout
    checkout(tmp_path, VITEST)
    assert run().exit_code == 0
    checkout(tmp_path, {"package.json": "{\n,"})
    broken = run()
    assert (broken.exit_code, "package.json:2: not valid JSON" in broken.stderr) == (2, True)


PIN = {"packages": {"node_modules/@electron/node-gyp": {"resolved": "git+ssh://git@host.invalid/gyp.git"}}}


@pytest.mark.parametrize(
    ("files", "words", "remedy"),
    [
        (
            {"testing/fake-llm-server/package.json": {"dependencies": {"cors": "*"}}},
            "`npm install` in testing/fake-llm-server",
            {"testing/fake-llm-server/node_modules/cors/package.json": {}},
        ),
        (
            using("better-sqlite3", {"node_modules/better-sqlite3/index.js": "module.exports = () => {};"}),
            "npm rebuild better-sqlite3",
            {"node_modules/better-sqlite3/index.js": "module.exports = class { close() {} };"},
        ),
        (using("node-pty"), "npm rebuild node-pty", {"node_modules/node-pty/index.js": ""}),
        (
            using("electron"),
            "ELECTRON_OVERRIDE_DIST_PATH",
            {"node_modules/electron/path.txt": "electron", "node_modules/electron/dist/electron": ""},
        ),
        (using("dugite"), "LOCAL_GIT_DIRECTORY", {f"node_modules/dugite/git/{GIT}": ""}),
        (
            using("@vscode/ripgrep"),
            "ripgrep has no binary",
            {f"node_modules/@vscode/ripgrep/bin/rg{EXE}": ""},
        ),
        (
            {"src/testing/chat_flow_harness.ts": 'git(dir, "init");'},
            "default branch is master",
            {"src/testing/chat_flow_harness.ts": 'git("init", "-b", "main"); git("-m", "init");'},
        ),
        (
            {"package.json": {"dependencies": {"a": "*"}}, "package-lock.json": PIN},
            "pins @electron/node-gyp",
            {"node_modules/a/package.json": {}},
        ),
    ],
)
def test_a_chat_flow_problem_is_named_until_it_is_put_right(tmp_path, files, words, remedy):
    [problem] = problems(dyad.diagnose(checkout(tmp_path, files)))
    assert words in problem
    assert problems(dyad.diagnose(checkout(tmp_path, remedy))) == []


def test_settings_count_as_remedies(tmp_path, monkeypatch, plain_machine):
    files = using("electron") | using("dugite") | {"src/testing/chat_flow_harness.ts": "git(dir, 'init')"}
    project = checkout(tmp_path, files | {"package.json": {"dependencies": {"electron": "*", "dugite": "*"}}})
    assert len(problems(dyad.diagnose(project))) == 3
    supplied = dyad.verify_env(project)
    subprocess.run([Path(supplied["LOCAL_GIT_DIRECTORY"], GIT), "--version"], check=True, capture_output=True)
    for name, value in supplied.items():
        monkeypatch.setenv(name, value)
    plain_machine.write_text("[init]\ndefaultBranch = main\n")
    assert problems(dyad.diagnose(project)) == []
    monkeypatch.setenv("LOCAL_GIT_DIRECTORY", str(tmp_path))
    assert "contains no git" in problems(dyad.diagnose(project))[0]


def test_a_checkout_without_electron_is_asked_for_none_of_it(tmp_path):
    project = checkout(tmp_path, {"package.json": {}, "node_modules/electron/package.json": {}})
    assert (dyad.diagnose(project), dyad.verify_env(project)) == ([], {})
