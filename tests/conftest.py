"""Fixtures that tests of any area may use."""

import shutil
from pathlib import Path

import pytest

from migrator.codemod.planning import PlanOptions, plan
from migrator.codemod.profiles import profile_for
from migrator.project.checkout import Project
from migrator.runtime import package

ROOT = Path(__file__).parent.parent
CORPUS_PROJECT = ROOT / "corpus" / "project"
# A test that takes one of these as a parameter is a cell of the version matrix.
OLD_VERSIONS = ("oldest", "1.40", "vitest3")
# Files for the release check alone: the rest of the matrix, and the benchmarks' own tests.
RELEASE_FILES = (
    "verify/test_version_ends.py",
    "web/test_missing_seams.py",
    "harness/test_mutants.py",
    "web/test_benchmark.py",
)
# A file stays on one worker, so a long one that started late would run on alone.
LONGEST_FIRST = ("conformance/", "web/", "harness/", "verify/", "losses/", "compat/", "masking/", "workflow/")


def pytest_configure():
    """Ahead of the workers, and of tests that take Node off the PATH. Sample projects link here."""
    package.tarball()
    for folder in filter(Path.is_dir, (ROOT / "node_modules", ROOT / "harness/node_modules")):
        package.unpack(folder)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    def rank(item):
        found = (at for at, folder in enumerate(LONGEST_FIRST) if item.nodeid.startswith(f"tests/{folder}"))
        return next(found, len(LONGEST_FIRST))

    items.sort(key=rank)
    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if item.path.as_posix().endswith(RELEASE_FILES) or any(each in OLD_VERSIONS for each in values):
            item.add_marker("release")
        if item.get_closest_marker("release"):
            item.add_marker("slow")


@pytest.fixture
def corpus_root(tmp_path):
    """A temporary copy of corpus/project."""
    return Path(shutil.copytree(CORPUS_PROJECT, tmp_path / "project"))


@pytest.fixture
def plan_spec(corpus_root):
    """Plans a text as e2e-tests/<name> in that copy. `files` adds root-relative files, as text or bytes."""

    def planned(text, *, files=None, name="case.spec.ts", allow_rule_modules=False, **plan_options):
        spec = f"e2e-tests/{name}"
        for path, content in {**(files or {}), spec: text}.items():
            (corpus_root / path).parent.mkdir(parents=True, exist_ok=True)
            (corpus_root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        project = Project.open(corpus_root, allow_rule_modules=allow_rule_modules)
        return plan(profile_for(project), [spec], PlanOptions(**plan_options))

    return planned
