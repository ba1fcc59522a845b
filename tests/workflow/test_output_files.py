"""Stamps, diffs and the formatter."""

from dataclasses import replace
from pathlib import Path

import pytest
from workflow_support import git, put, repository, tree

from migrator.codemod.output.formatter import FormatterError, format_files
from migrator.codemod.output.stamp import Stamp, digest, parse, stamped, without_stamp
from migrator.errors import InputError
from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.diff import unified_diff

BODY = "// @vitest-environment node\nit('é', () => {});\n"
STAMP = Stamp('e2e/a "b"\n*/\u2028.spec.ts', "node", "a.test.ts", ("1234abcd",), "r", digest(BODY))
NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def test_the_stamp_is_the_last_line_and_reads_back():
    text = stamped(BODY, STAMP)
    assert text.startswith(BODY)
    assert text.splitlines()[-1].startswith("// migrate:1 {")
    assert (parse(text).stamp, parse(text).edited) == (STAMP, False)
    released = stamped(BODY, replace(STAMP, released=(("a > `b`", "f"),)))
    assert parse(released).stamp.released == (("a > `b`", "f"),)
    assert without_stamp(released) == without_stamp(text) == BODY


def test_how_a_file_is_saved_is_no_edit():
    text = stamped(BODY, STAMP)
    assert not parse("\ufeff" + text.replace("\n", "\r\n")).edited
    assert not parse(text.rstrip()).edited
    assert parse(text.replace("é", "e")).edited
    assert parse(text + "it('mine');\n").edited


def test_a_damaged_stamp_is_none_and_a_newer_one_an_error():
    assert parse(BODY) is None
    assert parse(BODY + '// migrate:1 {"spec":}\n') is None
    assert parse(BODY + '// migrate:1 {"tests":3}\n') is None
    with pytest.raises(InputError, match=r"a\.ts:3: written by a newer migrate"):
        parse(BODY + "// migrate:2 {}\n", "a.ts")


@pytest.mark.parametrize("folder", [".", "apps/my web"])
def test_git_applies_the_diff(tmp_path, folder):
    old = {
        "crlf.ts": "\ufeffa\r\nb\r\n",
        "no newline.ts": "a",
        "gone é.ts": "x\n",
        "empty": "",
        "same.ts": "s",
    }
    new = {"crlf.ts": "\ufeffa\r\nc\r\n", "no newline.ts": "a\n\x0c\u2028-- b"}
    created = dict.fromkeys(("new/a b.ts", 'q"uote\\.ts', "tab\t\n.ts", "日本 語.ts", "-dash.ts"), "1\n")
    repository(tmp_path, {f"{folder}/{path}": text for path, text in old.items()})
    root = tmp_path / folder
    files = [
        *(OutputFile(path, text, action="update") for path, text in new.items()),
        *(OutputFile(path, text) for path, text in created.items()),
        *(OutputFile(path, "", action="delete") for path in ("gone é.ts", "empty")),
        OutputFile("same.ts", "other", action="refused"),
    ]
    patch = unified_diff(Project.open(root), files).encode()
    git(tmp_path, "apply", "--check", stdin=patch)
    git(root, "apply", stdin=patch)
    assert tree(root) == {path: text.encode() for path, text in {**new, **created, "same.ts": "s"}.items()}


def with_formatter(top, package, files):
    if not (NODE_MODULES / package).is_dir():
        pytest.skip(f"{package} is not installed")
    repository(top, {**files, "web/package.json": "{}"})
    (top / "node_modules").symlink_to(NODE_MODULES)
    return top / "web"


@pytest.mark.parametrize(
    ("package", "config"),
    [
        ("oxfmt", {"web/.oxfmtrc.json": '{"singleQuote": true, "ignorePatterns": ["src/left/"]}'}),
        (
            "prettier",
            {
                "prettier.config.cjs": "module.exports = {overrides: ["
                "{files: 'web/src/**', options: {singleQuote: true}}]}",
                "web/.prettierignore": "src/left/",
            },
        ),
        (
            "@biomejs/biome",
            {
                "biome.json": '{"extends": ["./base.json"], "files": {"includes": ["**", "!**/src/left"]}}',
                "base.json": '{"javascript": {"formatter": {"quoteStyle": "single"}}}',
            },
        ),
    ],
)
def test_the_formatter_follows_the_projects_settings_and_writes_nothing(tmp_path, package, config):
    root = with_formatter(tmp_path, package, config)
    before = tree(tmp_path)
    texts = dict.fromkeys(["src/a b/é.test.ts", "src/[id].tsx", "src/left/c.ts"], 'f( "é" )')
    assert format_files(root, texts) == {**dict.fromkeys(texts, "f('é');\n"), "src/left/c.ts": 'f( "é" )'}
    assert tree(tmp_path) == before


def test_prettier_takes_more_text_than_a_pipe_holds(tmp_path):
    root = with_formatter(tmp_path, "prettier", {".prettierrc": "{}"})
    comment = f"// {'é' * 500_000}\n"
    assert format_files(root, {"a.ts": f"{comment}f( )"}) == {"a.ts": f"{comment}f();\n"}


def test_a_formatter_that_fails_is_named(tmp_path):
    root = with_formatter(tmp_path, "prettier", {".prettierrc": '{"plugins": ["absent"]}'})
    with pytest.raises(FormatterError, match=r"prettier failed: .*absent"):
        format_files(root, {"a.ts": "f( )"})


def test_a_formatter_that_is_not_installed_is_not_run(tmp_path):
    assert format_files(put(tmp_path, {".prettierrc": "{}"}), {"a.ts": "f( )"}) == {"a.ts": "f( )"}
