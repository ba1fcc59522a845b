import errno
import os
import random
from contextlib import suppress

import pytest
from workflow_support import HARNESS, put, read, tree

from migrator.codemod.output.harness_digest import fingerprint_harness, harness_changes
from migrator.codemod.output.writer import WriteError, Writer
from migrator.errors import InputError
from migrator.project.checkout import Project


@pytest.fixture
def root(tmp_path):
    config = 'protected = ["kit/", "*.golden", "!src/testing/server_dump.ts"]\n'
    root = put(tmp_path / "app", {**HARNESS, "migrate.toml": config, "kit/a.ts": "kit", "x/b.golden": "gold"})
    put(tmp_path, {"outside/file.ts": "outside", "app/.git/config": "git"})
    (root / "link").symlink_to("src/testing")
    (root / "alias.ts").symlink_to("src/testing/electron_mock.ts")
    (root / "dangling.ts").symlink_to("testing/fake-llm-server/new.ts")
    (root / "away").symlink_to("../outside")
    (root / "loop").symlink_to("loop")
    os.link(root / "src/testing/server_dump.ts", root / "hard.ts")
    return root


@pytest.mark.parametrize(
    "path",
    [
        *HARNESS,
        "testing/fake-llm-server/new/file.ts",
        "src/testing/electron_mock.js",
        "SRC/Testing/Electron_Mock.TS",
        "src\\testing\\electron_mock.ts",
        "src/testing/electron_mock.ts.",
        "src/absent/../testing/server_dump.ts",
        "link/../testing/server_dump.ts",
        "link/server_dump.ts",
        "alias.ts",
        "dangling.ts",
        "kit/new.ts",
        "KIT/a.ts",
        "x/b.golden",
        "../outside/file.ts",
        "away/file.ts",
        ".git/config",
        "src",
        "loop/file.ts",
        "nul\0.ts",
    ],
)
def test_refuses_to_write_or_delete(root, path):
    writer, before = Writer(Project.open(root)), tree(root.parent)
    with pytest.raises(WriteError):
        writer.write(path, "changed")
    with pytest.raises(WriteError):
        writer.delete(path)
    assert tree(root.parent) == before


def test_a_harness_that_is_a_link_is_protected_where_it_really_is(tmp_path):
    put(tmp_path, {"shared/electron_mock.ts": "mock", "src/app.ts": ""})
    (tmp_path / "src/testing").symlink_to("../shared")
    writer = Writer(Project.open(tmp_path))
    assert "src/testing/electron_mock.ts" in writer.refusal("shared/electron_mock.ts")
    assert writer.refusal("shared/other.ts") is None


def test_no_path_makes_the_writer_touch_a_protected_file(root):
    chance = random.Random(7)
    parts = ["..", ".", "", "src", "testing", "link", "away", "loop", "kit", "fake-llm-server", "app", "x"]
    names = [
        "electron_mock.ts",
        "server_dump.ts",
        "index.ts",
        "alias.ts",
        "dangling.ts",
        "hard.ts",
        "b.golden",
    ]
    project = Project.open(root)
    writer, before, written = Writer(project), fingerprint_harness(project), 0
    for _ in range(1500):
        start = chance.choice(["", "", f"{root}/", "src/testing/", "testing/fake-llm-server/"])
        path = start + "/".join([*chance.choices(parts, k=chance.randrange(4)), chance.choice(names)])
        if path.startswith("/") and not start:
            continue
        path = path if chance.random() < 0.8 or path.startswith("/") else path.swapcase()
        with suppress(WriteError):
            writer.write(path, "changed") if chance.random() < 0.7 else writer.delete(path)
            written += 1
    assert written > 100
    assert len(before) == len(HARNESS) + 2
    assert fingerprint_harness(project) == before
    assert sorted(os.listdir(root.parent)) == ["app", "outside"]
    assert tree(root.parent / "outside") == {"file.ts": b"outside"}


def test_keeps_the_mode_and_the_given_line_endings(root):
    put(root, {"run.ts": "old"})
    (root / "run.ts").chmod(0o755)
    Writer(Project.open(root)).write("run.ts", "é\r\n")
    assert (read(root, "run.ts"), (root / "run.ts").stat().st_mode & 0o777) == ("é\r\n", 0o755)


def test_a_failed_write_leaves_the_old_file_and_no_other(root, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    put(root, {"a.ts": "old"})
    before = tree(root)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WriteError, match=r"a\.ts: cannot be written: No space left"):
        Writer(Project.open(root)).write("a.ts", "new")
    assert tree(root) == before


def test_one_run_at_a_time(root):
    project = Project.open(root)
    with Writer(project).locked(), pytest.raises(InputError, match="another migrate run"):
        Writer(project).locked().__enter__()
    with Writer(project).locked() as writer:
        writer.write("a.ts", "free again")
    assert read(root, "a.ts") == "free again"


def test_the_fingerprint_sees_every_kind_of_change(root):
    project = Project.open(root)
    before = fingerprint_harness(project)
    put(root, {"kit/a.ts": "edited", "testing/fake-llm-server/new.ts": "", "src/app.ts": ""})
    put(root, {"testing/fake-llm-server/node_modules/.cache/x": ""})
    (root / "src/testing/server_dump.ts").unlink()
    (root / "src/testing/hybrid.setup.ts").chmod(0o755)
    changes = [
        " ".join(line.split()[3:6:2]) for line in harness_changes(before, fingerprint_harness(project))
    ]
    assert changes == [
        "kit/a.ts changed",
        "src/testing/hybrid.setup.ts changed",
        "src/testing/server_dump.ts deleted",
        "testing/fake-llm-server/new.ts added",
    ]
