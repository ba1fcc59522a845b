import io
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest
from sample_plans import ODD_TEXT, SAMPLE, blocked, gap, with_text

from migrator.model import OutputFile, Plan, Problem, Verification
from migrator.report import FORMATS, render, render_gaps, render_problems, wants_color
from migrator.report.ranking import rank


def test_says_what_happened_and_what_to_do():
    text = render(SAMPLE, "text")
    for expected in (
        "e2e/share.spec.ts:11  shares twice\n    e2e/share.spec.ts:12: No `upload` here. [harness: upload]\n"
        "      Next: Add upload.\n    e2e/share.spec.ts:13: No `oauth` here.",
        "drags\n    e2e/share.spec.ts:5: No `layout` here.",
        "The spec always skips this test.",
        "Sees stored messages, not rendered ones.\n    e2e/notes.spec.ts:7",
        "refused tests/edited.test.ts  (edited by hand)",
        "create  tests/notes.test.ts  (renamed: the name was taken)",
        "baseline e2e/snapshots/lists.txt: differs\n    | @@ -1 +1 @@\n    | -old list\n    | +new list",
        "Add happy-dom",
        "e2e/broken.spec.ts:3: syntax error",
        "6 tests: 2 migrated, 2 blocked, 1 browser-only, 1 skipped",
    ):
        assert expected in text


def test_a_large_run_takes_about_a_line_a_test():
    tests = [blocked(f"case {n}.", gap(f"g{n % 10}"), gap("other")) for n in range(366)]
    text = render(Plan(tuple(tests)), "text")
    assert all(f"e2e/share.spec.ts:4  case {n}.  (at line 5; 1 more cause)" in text for n in range(366))
    assert text.count("Next: Add g3.") == 1
    assert len(text.splitlines()) < 410


def test_a_folder_of_support_files_takes_one_line():
    files = [OutputFile(f"support/page/{n}.ts", "") for n in range(40)]
    files[0] = replace(files[0], action="refused", note="edited")
    assert render(Plan(files=tuple(files)), "text").startswith(
        "Files\n  refused support/page/0.ts  (edited)\n  create  support/page/  (39 support files)\n\n"
    )


def test_a_shared_failure_is_shown_once():
    failed = replace(SAMPLE.tests[0], verify=Verification("failed", 0, message="No module\n  at setup.ts"))
    text = render(Plan((failed, replace(failed, title="second"))), "text")
    assert text.count("at setup.ts") == 1
    assert "as above: No module" in text


def all_reports(text, format):
    plan = with_text(text)
    problems = [Problem(text, 1, text)]
    return render(plan, format), render_gaps(rank(plan), format), render_problems(problems, format, title="T")


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_gets_through(format):
    for output in all_reports(ODD_TEXT, format):
        assert {c for c in output if unicodedata.category(c) in ("Cc", "Cf", "Cs")} == {"\n"}


@pytest.mark.parametrize("text", [ODD_TEXT, "::error::x"])
def test_a_ci_runner_finds_no_command_in_the_text(text):
    for output in all_reports(text, "text"):
        assert "##[" not in output
        assert not any(line.lstrip().startswith("::") for line in output.splitlines())


def test_colour_only_on_a_terminal_without_no_color(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert wants_color(Terminal()) and not wants_color(io.StringIO())
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_color(Terminal())
    assert "\x1b[" in render(SAMPLE, "text", color=True)


def test_text_and_json_import_no_heavy_library():
    script = (
        "import sys; from migrator import model, report\n"
        "for format in ('text', 'json'): report.render(model.Plan(), format)\n"
        "print([m for m in ('rich', 'jinja2', 'pygments', 'github') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
