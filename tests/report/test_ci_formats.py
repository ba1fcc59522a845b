import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sample_plans import ODD_TEXT, SAMPLE, blocked, gap, with_text

from migrator.model import Plan, Problem, Verification
from migrator.report import render, render_gaps, render_problems
from migrator.report.markdown_escaping import code, fenced, prose, table
from migrator.report.ranking import rank

SCHEMA = Path(__file__).parents[2] / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRAGMENTS = [*"`*_[]()<>|\\~&!#-+ a1.", "```", "@me", "#7", "&lt;", "<b>", "https://x.test", "1. "]
tricky = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=10).map("".join).filter(str.strip)


def annotations(log):
    """Reads workflow commands as GitHub's runner does."""
    found = []
    for level, listed, message in re.findall(r"^\s*::(\w+) (.*?)::(.*)$", log, re.MULTILINE):
        properties = {k: unquote(v) for k, v in (pair.split("=", 1) for pair in listed.split(","))}
        found.append({"level": level, "message": unquote(message), **properties})
    return found


def test_annotations_put_errors_first_and_point_at_the_cause():
    found = annotations(render(SAMPLE, "github"))
    assert [a["level"] for a in found[:6]] == ["error"] * 3 + ["warning"] * 3
    assert "-old list\n+new list" in found[1]["message"]
    assert found[3] == {
        "level": "warning",
        "file": "e2e/share.spec.ts",
        "line": "5",
        "title": "Gap: upload",
        "message": '"shares" is blocked: No `upload` here.\nNext: Add upload.',
    }


def test_ten_annotations_of_a_level_cover_every_cause_and_the_summary_has_the_rest(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    tests = [blocked("rare", gap("oauth")), *(blocked(f"t{n} ##[error]", gap("upload")) for n in range(12))]
    errors = tuple(Problem(f"{n}.ts", 1, "syntax error") for n in range(11))
    log = render(Plan((*tests, SAMPLE.tests[1]), errors=errors), "github")
    titles = [each["title"] for each in annotations(log)]
    assert titles[:10] == ["Bad input", "Not verified: differs", *["Bad input"] * 8]
    assert titles[10:] == ["Gap: upload", "Gap: oauth", *["Gap: upload"] * 8]
    assert 'warning: e2e/share.spec.ts:5: "t11 ##\\[error]" is blocked' in log
    summary = (tmp_path / "summary").read_text(encoding="utf-8")
    assert "5 findings" in summary and "t11" in summary and "t8" not in summary


def test_sarif_keeps_the_gravest_results_within_the_limit():
    # The sample has two more errors, and several warnings and notes.
    errors = tuple(Problem(f"{n}.ts", 1, "syntax error") for n in range(24_997))
    [run] = json.loads(render(replace(SAMPLE, errors=errors), "sarif"))["runs"]
    assert Counter(result["level"] for result in run["results"]) == {"error": 24_999, "warning": 1}
    assert "Left out" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def test_sarif_fingerprints_tell_results_apart_and_outlast_moved_lines():
    def fingerprints(line):
        tests = (blocked(title, gap("upload", line=line + n)) for n, title in enumerate("abb"))
        failed = replace(SAMPLE.tests[0], verify=Verification("failed", 0, message=f"at line {line}"))
        results = json.loads(render(Plan((*tests, failed)), "sarif"))["runs"][0]["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    assert fingerprints(5) == fingerprints(50)
    assert len(set(fingerprints(5))) == len(fingerprints(5)) == 5


def test_annotations_carry_any_text_unchanged():
    problem = Problem("a,b::c%0A.ts", 3, "100%0A\n::error title=x::y")
    [found] = annotations(render_problems([problem], "github", title="One, two: three"))
    assert (found["file"], found["message"], found["title"]) == (
        problem.file,
        problem.message,
        "One, two: three",
    )


def test_a_check_warns_on_the_spec_of_a_missing_file():
    [found] = annotations(render(Plan(files=SAMPLE.files[1:2]), "github", with_content=True))
    assert (found["level"], found["file"]) == ("warning", "e2e/notes.spec.ts")


def test_paths_start_at_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    root = tmp_path / "apps" / "my web"
    assert annotations(render(SAMPLE, "github", root=root))[0]["file"] == "apps/my web/e2e/broken.spec.ts"
    [location] = json.loads(render(SAMPLE, "sarif", root=root))["runs"][0]["results"][0]["locations"]
    assert location["physicalLocation"] == {
        "artifactLocation": {"uri": "apps/my%20web/e2e/broken.spec.ts"},
        "region": {"startLine": 3},
    }


@pytest.mark.parametrize("plan", [SAMPLE, Plan(), with_text(ODD_TEXT), Plan(errors=(Problem("", 0, "x"),))])
def test_sarif_validates_against_its_schema(plan):
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    logs = (
        render(plan, "sarif"),
        render_gaps(rank(plan), "sarif"),
        render_problems(plan.errors, "sarif", title="T"),
    )
    for log in map(json.loads, logs):
        jsonschema.validate(log, schema)
        [run] = log["runs"]
        assert {r["ruleId"] for r in run["results"]} == {
            rule["id"] for rule in run["tool"]["driver"]["rules"]
        }


def test_sarif_messages_hold_no_link_or_placeholder():
    log = json.loads(render_problems([Problem("a.ts", 1, "[a](1) {0}")], "sarif", title="T"))
    assert log["runs"][0]["results"][0]["message"]["text"] == r"\[a\](1) {{0}}"


def test_markdown_has_the_findings():
    page = MARKDOWN.render(render(SAMPLE, "markdown"))
    assert "<strong>6 tests: 2 migrated" in page
    assert '<code class="language-diff">@@ -1 +1 @@\n-old list' in page
    assert "<td><code>upload</code></td>\n<td>harness</td>\n<td>1</td>\n<td>2</td>" in page


def test_markdown_keeps_its_shape_whatever_the_text():
    def tags(text):
        plan = with_text(text)
        page = MARKDOWN.render(render(plan, "markdown") + "\n" + render_gaps(rank(plan), "markdown"))
        return [tag for tag in re.findall(r"</?(\w+)", page) if tag != "code"]

    assert tags(ODD_TEXT) == tags("plain")


def test_markdown_fits_a_job_summary():
    failed = replace(SAMPLE.tests[0], verify=Verification("failed", 0, message=("é" * 300 + "\n") * 40))
    summary = render(Plan((failed,) * 100), "markdown")
    assert len(summary.encode()) < 1024 * 1024
    assert summary.endswith("`--format html`.\n")


@settings(derandomize=True, deadline=None, max_examples=400)
@given(tricky)
def test_any_text_stays_text(text):
    [block] = MARKDOWN.parse(fenced(text))
    assert block.content == text.rstrip() + "\n"
    [span] = MARKDOWN.parse(code(text))[1].children
    assert (span.type, span.content) == ("code_inline", text)

    cell = [token for token in MARKDOWN.parse(table(["h"], [[prose(text)]])) if token.type == "inline"][1]
    opening, paragraph, _ = MARKDOWN.parse(prose(text))
    assert opening.type == "paragraph_open"
    for pieces in (cell.children, paragraph.children):
        assert {piece.type for piece in pieces} <= {"text", "code_inline"}
        assert re.sub("[` ]", "", "".join(piece.content for piece in pieces)) == re.sub("[` ]", "", text)
        assert not any(re.search(r"@|#\d|://", piece.content) for piece in pieces if piece.type == "text")
