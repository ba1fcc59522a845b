"""Which files a kept result depends on."""

import subprocess

import pytest

from migrator.codemod.vitest.source_digests import read_sources

STAMPED = '1\n// migrate:1 {"spec":"e2e/a.spec.ts"}\n'


def put(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def top(tmp_path):
    put(tmp_path, {".gitignore": "build/\n.env*\n", "server/app.py": "1", "tests/e2e/package.json": "{}"})
    git(tmp_path, "init")
    return tmp_path


@pytest.mark.parametrize(
    ("path", "text", "counts"),
    [
        ("server/app.py", "2", True),
        ("server/api.spec.ts", "1", True),
        ("server/.env", "A=1", True),
        ("compose.yml", "1", True),
        ("build/app.js", "1", False),
        ("run.log", "1", False),
        ("other/out/a.test.ts", STAMPED, False),
        ("tests/e2e/b.spec.ts", "1", False),
    ],
)
def test_the_app_is_the_whole_repository(top, path, text, counts):
    before = read_sources(top / "tests/e2e").app
    put(top, {path: text})
    assert (read_sources(top / "tests/e2e").app != before) == counts


def test_a_submodule_depends_on_the_repository_that_holds_it(top):
    git(top / "tests/e2e", "init")
    git(top, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},tests/e2e")
    before = read_sources(top / "tests/e2e").app
    put(top, {"server/app.py": "2"})
    assert read_sources(top / "tests/e2e").app != before


def test_a_project_that_the_repository_ignores_is_on_its_own(top):
    put(top, {"build/shop/package.json": "{}"})
    before = read_sources(top / "build/shop").app
    put(top, {"server/app.py": "2"})
    assert read_sources(top / "build/shop").app == before


def test_a_variable_that_the_server_reads_is_watched(top, monkeypatch):
    put(top, {"server/app.py": 'os.environ["PROMO"]'})
    monkeypatch.setenv("PROMO", "1")
    assert read_sources(top / "tests/e2e").variables == {"PROMO"}
