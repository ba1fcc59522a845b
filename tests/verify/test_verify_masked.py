"""A masked snapshot is committed, and the unmasked one is compared with the baseline."""

from dataclasses import replace

import pytest
from tiny_project import TinyProject

from migrator.codemod.mapping.api import UNMASKED_HINT

pytestmark = pytest.mark.slow

TEST = """it("{}", () => {{
  if (process.env.MIGRATE_VERIFY) expect(`${{greeting}} in full`).toMatchSnapshot("{}");
  expect(greeting).toBe("{}");
  expect("[[MASKED]]").toMatchSnapshot();
}});"""


def test_the_whole_baseline_proves_it_and_stays_out_of_the_checkout(tmp_path):
    project, words = TinyProject(tmp_path), {"sound": "hello", "stale": "bye"}
    body = "\n".join(TEST.format(title, UNMASKED_HINT, word) for title, word in words.items())
    # As a file that was released before snapshots were masked.
    body += '\nit("released", () => expect(`${greeting} in full`).toMatchSnapshot());'
    words["released"] = "hello"
    project.output("a", body, *words, baselines=words)
    for title, word in words.items():
        project.write(f"e2e/{title}.spec.ts_1.txt", f"{word} in full")
    project.tests = [
        replace(t, baselines=(replace(t.baselines[0], snapshot_key=f"{t.title} > {UNMASKED_HINT} 1"),))
        for t in project.tests
    ]

    verdicts = project.verify()

    assert [(each.state, each.proof) for each in verdicts.values()] == [
        ("verified", "baselines"),
        ("differs", "none"),
        ("verified", "baselines"),
    ]
    assert "[[MASKED]]" in project.snapshots("a") and UNMASKED_HINT not in project.snapshots("a")
    assert project.kept()["sound"] == "verified"
    project.write("e2e/sound.spec.ts_1.txt", "hello in part")
    assert project.kept()["sound"] == "differs"
