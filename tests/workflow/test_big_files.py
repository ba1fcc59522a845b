"""No command reads a big file whole, wherever it lies."""

import os
import tracemalloc
from contextlib import contextmanager

import pytest
from workflow_support import OUT, chat_app, node_case, put, report, spec

from migrator.codemod.output.harness_digest import fingerprint_harness
from migrator.codemod.vitest.source_digests import read_sources
from migrator.project.checkout import Project
from migrator.project.masking.secret_files import in_files

SIZE = 50_000_000
PLACES = ["dump.sql", "data.json", ".env.big", "src/bundle.js", "e2e-tests/big.spec.ts", f"{OUT}/big.test.ts"]


@pytest.fixture
def root(tmp_path):
    root = chat_app(tmp_path / "app", {"e2e-tests/a.spec.ts": spec(node_case("one"))})
    for path in (*PLACES, "testing/fake-llm-server/model.bin"):
        os.truncate(put(root, {path: ""}) / path, SIZE)
    return root


@contextmanager
def in_little_memory():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < SIZE
    finally:
        tracemalloc.stop()


def test_a_big_spec_is_refused_by_its_size_and_the_others_go_on(root):
    with in_little_memory():
        result = report(root, "e2e-tests", "--changed", "HEAD", "--dry-run", "--jobs=1", code=2)
    assert [(error["file"], error["message"]) for error in result["errors"]] == [
        ("e2e-tests/big.spec.ts", "larger than the limit of 2,000,000 bytes")
    ]
    assert [test["status"] for test in result["tests"]] == ["migrated"]


def test_a_big_file_is_hashed_in_pieces_to_its_end(root):
    with in_little_memory():
        before = read_sources(root).app
        assert "testing/fake-llm-server/model.bin" in fingerprint_harness(Project.open(root))
        assert list(in_files(root)) == []
    with (root / "dump.sql").open("r+b") as dump:
        dump.seek(SIZE - 1)
        dump.write(b"1")
    assert read_sources(root).app != before
