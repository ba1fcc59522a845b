import pytest

from migrator.rules.dyad.profile.transcript import comparable_files, comparable_messages

BASELINE = """\
- paragraph: tc=notes
- paragraph:
  - text: Wrote
  - code: "`notes.md`"
- 'button "notes.md Edit Summary: it''s new"'
- list:
  - listitem: one
- button "Copy"
- text: "[[Version 2: files changed]]"
- paragraph: "no"
- paragraph: "[[dyad-dump-path=*]]"
- text: Rejected
"""
ROWS = """\
=== user ===
tc=notes

=== assistant (approved, version 2) ===
Wrote `notes.md`
<dyad-write path="notes.md" description="a > b">
not prose
</dyad-write>
1. one

=== user ===
no

=== assistant (rejected) ===
[[dyad-dump-path=*]]"""


def test_rows_agree_with_the_aria_snapshot_of_the_same_chat():
    expected, actual = comparable_messages(BASELINE, ROWS)

    assert expected == actual
    assert expected.split("\n")[:4] == ["tc=notes", "Wrote notes.md", "one", "(version 2)"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Wrote", "Skipped"),
        ("version 2", "version 3"),
        (", version 2", ""),
        ("rejected", "approved"),
        ("\nno\n", "\n"),
    ],
)
def test_a_change_of_prose_version_or_decision_differs(before, after):
    expected, actual = comparable_messages(BASELINE, ROWS.replace(before, after))

    assert expected != actual


def test_only_the_workspace_file_is_left_out_of_app_files():
    files = "=== a.txt ===\nA\n\n=== z.txt ===\nZ"
    baseline = files.replace("=== z", "=== pnpm-workspace.yaml ===\n[managed]\n\n=== z")

    assert comparable_files(baseline, files) == (files, files)
