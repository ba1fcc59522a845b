"""A test's verdict, where it runs in several Playwright projects."""

from unittest.mock import Mock

import pytest

from migrator.codemod.vitest.judge import Judge
from migrator.codemod.vitest.store import OriginalTest, Record
from migrator.model import PlannedTest
from migrator.playwright import outcomes

TEST = PlannedTest("a.spec.ts", "t", 1, "migrated", "dom", "a.migrated.ts", vitest_path=("t",))


def run(project, state):
    return outcomes.TestRun(("t",), state, errors=("red",) * (state == "failed"), project=project)


@pytest.mark.parametrize(
    ("ours", "theirs", "state", "projects"),
    [
        ("passed", "passed", "verified", ("desktop", "phone")),
        ("skipped", "skipped", "verified", ("desktop",)),
        ("failed", "passed", "failed", ()),
        ("skipped", "passed", "failed", ()),
        (None, "passed", "failed", ()),
        ("passed", "failed", "differs", ()),
        ("passed", "skipped", "differs", ()),
    ],
)
def test_a_pass_on_the_desktop_does_not_cover_the_phone(ours, theirs, state, projects):
    file = outcomes.FileRun((run("desktop", "passed"), *([run("phone", ours)] if ours else [])))
    record = Record(1, {}, "", file, replay=file)
    snapshots = Mock(recorded=lambda path: {}, broken=lambda path: [])
    originals = {p: OriginalTest(1, run(p, its)) for p, its in {"desktop": "passed", "phone": theirs}.items()}
    verdict = Judge(Mock(), Mock(), record, snapshots).verdict(TEST, originals)
    assert (verdict.state, verdict.projects) == (state, projects)
    assert ('"phone"' in verdict.message) == (state != "verified")
