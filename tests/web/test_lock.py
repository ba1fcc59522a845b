"""migrate.lock as a file."""

import subprocess

import pytest

from migrator.errors import InputError
from migrator.model import LockEntry, WebRun
from migrator.web import lock

HEADER = '{"version": 1}\n'
LINE = '{"spec": "a.spec.ts", "title": "één", "project": "", "fingerprint": "1"}\n'


def entry(title, fingerprint="1"):
    return LockEntry("a.spec.ts", title, "", fingerprint)


def update(root, *proven, dropped=()):
    lock.write(root, files := lock.updated(root, WebRun(proven, dropped)))
    return [file.action for file in files]


def test_it_is_sorted_and_a_new_proof_replaces_the_old(tmp_path):
    assert update(tmp_path) == [] and not list(tmp_path.iterdir())
    assert update(tmp_path, entry("één", "0"), entry("b")) == ["create"]
    assert update(tmp_path, entry("één")) == ["update"]
    assert update(tmp_path, entry("b")) == ["unchanged"]
    [file] = tmp_path.iterdir()
    assert file.read_text("utf-8") == "\n".join([HEADER, LINE.replace("één", "b"), LINE])


def test_a_proof_keeps_its_approximations_until_its_code_changes(tmp_path):
    def used(*names, fingerprint="1"):
        actions = update(tmp_path, LockEntry("a.spec.ts", "a", "", fingerprint, names))
        return actions, [each.approximations for each in lock.read(tmp_path)]

    assert used("sizes") == (["create"], [("sizes",)])
    assert used() == (["unchanged"], [("sizes",)])
    assert used("canvas") == (["update"], [("canvas", "sizes")])
    assert '"approximations": ["canvas", "sizes"]' in (tmp_path / lock.NAME).read_text()
    assert used(fingerprint="2") == (["update"], [()])
    assert "approximations" not in (tmp_path / lock.NAME).read_text()


def test_a_file_saved_on_windows_stays_that_way(tmp_path):
    file = tmp_path / lock.NAME
    file.write_bytes(f"\ufeff{HEADER}\n{LINE}".replace("\n", "\r\n").encode())
    assert lock.read(tmp_path) == {entry("één")}
    update(tmp_path, entry("line\u2028break\n"))
    assert file.read_bytes().count(b"\r\n") == 5 and len(lock.read(tmp_path)) == 2


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (f"{HEADER}\n<<<<<<< ours\n{LINE}".encode(), 3, "merge conflict"),
        (f"{HEADER}{LINE}{LINE[:20]}".encode(), 3, "not a valid lock entry"),
        (f"{HEADER}{LINE.replace('title', 'name')}".encode(), 2, "title"),
        (f"{HEADER}[]".encode(), 2, "not a valid lock entry"),
        (b'{"version": 2}', 1, "has version 2"),
        (LINE.encode(), 1, "has no version"),
        (HEADER.encode("utf-16"), 0, "not UTF-8"),
        (None, 0, "cannot be read"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, line, words):
    file = tmp_path / lock.NAME
    file.write_bytes(content) if content else file.mkdir()
    with pytest.raises(InputError, match=words) as raised:
        lock.read(tmp_path)
    assert raised.value.file.endswith(lock.NAME) and (raised.value.line or 0) == line


def test_git_merges_changes_to_neighbouring_tests(tmp_path):
    def git(*words):
        user = ("-c", "user.name=t", "-c", "user.email=t@localhost")
        subprocess.run(["git", *user, *words], cwd=tmp_path, check=True, capture_output=True)

    update(tmp_path, *map(entry, "abceg"))
    git("init", "--initial-branch=main")
    git("add", ".")
    git("commit", "-m", "Prove")
    git("checkout", "-b", "theirs")
    update(tmp_path, entry("a", "2"), entry("d"))
    git("commit", "-am", "Theirs")
    git("checkout", "main")
    update(tmp_path, entry("b", "2"), dropped=(entry("g"),))
    git("commit", "-am", "Ours")
    git("merge", "theirs", "--no-edit")
    assert lock.read(tmp_path) == {entry("a", "2"), entry("b", "2"), *map(entry, "cde")}
