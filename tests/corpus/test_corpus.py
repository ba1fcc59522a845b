"""Runs corpus/rules, and the example in each rule's docstring."""

from pathlib import Path
from textwrap import indent

import pytest

from migrator.codemod.mapping.cases import Case
from migrator.codemod.mapping.docstrings import parse_doc
from migrator.codemod.mapping.registry import built_in, families
from migrator.codemod.planning.node.rewriter import checks_the_page
from migrator.codemod.reader.specs import Reader
from migrator.project.checkout import Project

CASES = Path(__file__).parents[2] / "corpus" / "rules"
SPEC = "e2e-tests/case.spec.ts"
RULES = {rule.id: rule for family in families() for rule in built_in(family)}
CONVERTING = [id for id, rule in RULES.items() if not parse_doc(rule.doc).gap]


def read(id, name):
    return (CASES / id / name).read_text(encoding="utf-8")


def calls_in(root):
    """The names of the calls that the planned spec itself makes."""
    tests = Reader(Project.open(root)).read(SPEC).tests
    calls = [each for test in tests for call in test.calls for each in (call, *call.descendants())]
    own = [call for call in calls if call.file == SPEC]
    return {f"locator.{call.member}" if checks_the_page(call) else call.name for call in own}


@pytest.fixture
def check(plan_spec, corpus_root):
    """Runs a case, and says whether it makes a call that the rule claims."""

    def checked(id, before, after=""):
        failures = list(Case(SPEC, before, after).failures(plan_spec(before)))
        assert not failures, "\n".join(failures)
        return bool(calls_in(corpus_root) & set(RULES[id].calls))

    return checked


def test_each_rule_has_its_cases_and_each_folder_its_rule():
    wanted = {
        id: {"lookalike.ts", "gap.ts"} | ({"before.ts", "after.ts"} if id in CONVERTING else set())
        for id in RULES
    }
    assert {folder.name: {file.name for file in folder.iterdir()} for folder in CASES.iterdir()} == wanted


@pytest.mark.parametrize("id", CONVERTING)
def test_converts(check, id):
    assert check(id, read(id, "before.ts"), read(id, "after.ts"))


@pytest.mark.parametrize("id", RULES)
def test_leaves_a_lookalike_alone(check, id):
    assert "// unchanged" in read(id, "lookalike.ts")
    assert not check(id, read(id, "lookalike.ts"))


@pytest.mark.parametrize("id", RULES)
def test_reports_a_gap(check, id):
    assert "// gap: " in read(id, "gap.ts")
    assert check(id, read(id, "gap.ts"))


@pytest.mark.parametrize("id", RULES)
def test_the_docstring_is_true(check, id):
    doc = parse_doc(RULES[id].doc)
    assert doc.summary
    assert bool(doc.after) != bool(doc.gap)
    body = f"{doc.before} // gap: {doc.gap}" if doc.gap else doc.before
    # The last check makes a test of an example that only sets things up.
    spec = f"""import {{ expect }} from "@playwright/test";
import * as eph from "electron-playwright-helpers";
import {{ test }} from "./helpers/test_helper";

test("example", async ({{ po }}) => {{
{indent(body, "  ")}
  expect(process.pid).toBeDefined();
}});
"""
    assert check(id, spec, doc.after)


@pytest.mark.parametrize(
    ("body", "after", "complaint"),
    [
        ('await po.sendPrompt("a b");', 'streamChat("ab")', "the output lacks"),
        ('await po.sendPrompt("hi");', "Chat(", "the output lacks"),
        ('await po.sendPrompt("hi");', "streamChat\n// ...\nstartApp(harness", "the output lacks"),
        ('await po.sendPrompt("hi"); // unchanged', "", "this line changed"),
        ('await po.sendPrompt("hi"); // gap: needs-dom', "", "line 3 lacks the gap needs-dom"),
        ("await po.clickRestart();", "anything", "line 3 has the gap"),
        ('await po.sendPrompt("hi");', "", "the case expects nothing"),
    ],
)
def test_a_wrong_case_fails(plan_spec, body, after, complaint):
    spec = (
        f'import {{ test }} from "./helpers/test_helper";\ntest("t", async ({{ po }}) => {{\n{body}\n}});\n'
    )
    assert complaint in "\n".join(Case(SPEC, spec, after).failures(plan_spec(spec)))
