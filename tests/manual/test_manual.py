"""The manual's commands, examples and links are those of the product."""

import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from migrator.cli import main
from migrator.model import WebRun
from migrator.project.config import parse_config
from migrator.web import browser_reasons, lock

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "harness/README.md",
    ROOT / "corpus/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def shell_commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").split("\n"))
    return [shlex.split(line.partition(" > ")[0], comments=True) for line in lines if line.strip()]


@pytest.fixture
def app(tmp_path):
    skipped = shutil.ignore_patterns("node_modules", "test-results", ".migrate")
    return shutil.copytree(ROOT / "harness", tmp_path / "app", ignore=skipped)


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`(?![^\[\n]*\]\()", "", page.read_text(encoding="utf-8"), flags=re.S)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                link
            )


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_command_has_the_options_that_the_manual_gives_it():
    inline = [
        shlex.split(found)
        for page in PAGES
        for found in re.findall(r"`(migrate [^`|\[\\]*)`", page.read_text(encoding="utf-8"))
    ]
    commands = [
        words for page in PAGES for words in shell_commands(page) if words[:1] == ["migrate"]
    ] + inline
    assert len(commands) > 40
    for _, *given in commands:
        words = list(takewhile(lambda word: word != "--", given))
        named = [word for word in words[:2] if word.isalpha()]
        usage = CliRunner().invoke(main, [*named, "--help"])
        assert usage.exit_code == 0, words
        options = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert options <= set(re.findall(r"--[\w-]+", click.unstyle(usage.output))), words


def test_the_readmes_make_targets_exist():
    targets = [words[1] for words in shell_commands(PAGES[0]) if words[0] == "make"]

    assert targets == ["demo", "test"]
    assert subprocess.run(["make", "--dry-run", *targets], cwd=ROOT, capture_output=True).returncode == 0


def test_every_configuration_example_loads():
    examples = [block for page in PAGES for block in blocks(page, "toml")]

    assert len(examples) >= 3
    assert {parse_config(example).version for example in examples} == {1}


def test_the_readmes_before_and_after_are_real(app):
    before, after = blocks(PAGES[0], "ts")

    assert CliRunner().invoke(main, [str(app / "e2e-tests/chat.spec.ts")]).exit_code == 0

    assert before in (app / "e2e-tests/chat.spec.ts").read_text(encoding="utf-8")
    assert after in (app / "src/ipc/handlers/__tests__/chat.integration.test.ts").read_text(encoding="utf-8")


def test_the_example_of_a_lock_is_as_the_tool_writes_it(tmp_path):
    [example] = blocks(ROOT / "docs/web-apps.md", "jsonl")
    (tmp_path / lock.NAME).write_text(example, encoding="utf-8")

    [written] = lock.updated(tmp_path / "another", WebRun(tuple(lock.read(tmp_path))))

    assert written.content == example


def test_each_cause_of_staying_in_the_browser_is_explained():
    page = (ROOT / "docs/web-apps.md").read_text(encoding="utf-8")
    table = page.partition("### Why a test stays")[2].partition("\n## ")[0]
    explained = re.findall(r"`(.*?)`", " ".join(re.findall(r"^\| (`.*?) \|", table, re.M)))

    assert set(explained) == {
        each.code for each in vars(browser_reasons).values() if isinstance(each, browser_reasons.Cause)
    }


@pytest.mark.release
def test_the_workflow_runs_as_printed_from_an_installed_wheel(app, tmp_path):
    """Outside the checkout, so that a template missing from the package would show."""
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--target", site, ROOT], check=True)
    (app / "node_modules").symlink_to(ROOT / "harness/node_modules", target_is_directory=True)
    for spec in set(app.glob("e2e-tests/*.spec.ts")) - {
        app / "e2e-tests/chat.spec.ts",
        app / "e2e-tests/pages.spec.ts",
    }:
        spec.unlink()
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "--all"], ["commit", "-m", "Start"]):
        subprocess.run([*git, *step], cwd=app, check=True, capture_output=True)
    launcher = f"import sys; sys.path.insert(0, {str(site)!r}); import migrator.cli as cli; "
    launcher += f"assert cli.__file__.startswith({str(site)!r}); cli.main()"

    for line in blocks(ROOT / "docs/guide.md", "sh")[0].strip().replace("&&", "\n").split("\n"):
        program, *words = shlex.split(line, comments=True)
        command = [sys.executable, "-c", launcher] if program == "migrate" else git
        done = subprocess.run([*command, *words], cwd=app, capture_output=True, text=True)
        assert done.returncode == 0, line + done.stdout + done.stderr

    left = (app / "e2e-tests/chat.spec.ts").read_text(encoding="utf-8")
    assert "a first prompt creates an app" not in left
    assert "a reply writes a file" in left, "a projected assertion keeps a test until it is accepted"
    assert not (app / "e2e-tests/pages.spec.ts").exists()
