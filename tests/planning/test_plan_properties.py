"""Seeded properties of the plan, over specs that are put together from parts."""

import json
import re
import shutil

import pytest
from conftest import CORPUS_PROJECT
from hypothesis import given, settings
from hypothesis import strategies as st
from specs import HEAD, one_test, shape

from migrator.codemod.planning import plan
from migrator.codemod.profiles import profile_for
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import Source, walk
from migrator.project.checkout import Project

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

ACTIONS = [
    'await po.sendPrompt("tc=basic");',
    "await po.sendPrompt(label);",
    'await po.chatActions.selectChatMode("ask");',
    "await po.approveProposal();",
    "await ask(po);",
    'await po.page.getByText("x").click();',
]
CHECKS = [
    "expect(label).not.toBe(1);",
    "await po.snapshotMessages();",
    'await po.snapshotServerDump("request");',
    "await expect.poll(() => label).toBeTruthy();",
    'await expect(po.page.getByText("x")).toBeHidden();',
]
WRAPPERS = [
    "{}",
    'await test.step("step", async () => {{\n{}\n}});',
    "for (const round of [1, 2]) {{\n{}\n}}",
    "try {{\n{}\n}} finally {{\nconsole.log(label);\n}}",
]
HELPER = 'async function ask(driver) {\n  await driver.sendPrompt("hi");\n}\n'
steps = st.builds(str.format, st.sampled_from(WRAPPERS), st.sampled_from(ACTIONS + CHECKS))
specs = st.lists(steps, min_size=1, max_size=6).map(
    lambda lines: one_test(
        "\n".join(['const label = "é";', 'await po.sendPrompt("hi");', *lines]), HEAD + HELPER
    )
)


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    root = shutil.copytree(CORPUS_PROJECT, tmp_path_factory.mktemp("properties") / "a project")

    def plan_text(text, name="case.spec.ts"):
        (root / "e2e-tests" / name).write_bytes(text.encode())
        return plan(profile_for(Project.open(root)), [f"e2e-tests/{name}"])

    return plan_text


@seeded
@given(specs)
def test_every_assertion_is_in_the_ledger_exactly_once(planned, spec):
    [test] = planned(spec).tests

    written = [number for number, line in enumerate(spec.split("\n"), 1) if line in CHECKS]
    assert sorted(each.line for each in test.assertions) == written
    assert test.status != "migrated" or "lost" not in {each.fidelity for each in test.assertions}


@seeded
@given(specs)
def test_the_output_parses_and_holds_no_playwright(planned, spec):
    for file in (file for file in planned(spec).files if file.spec):
        assert not Source(file.path, file.content).root.has_error
        assert not re.search(r"\b(po|driver)\b|@playwright", file.content)


STYLES = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: text.replace("\n", "\n\t"),
    "no semicolons": lambda text: text.replace(";\n", "\n"),
    "single quotes": lambda text: text.replace('"', "'"),
    "broken chains": lambda text: re.sub(r"\.(?=[a-z]\w+\()", "\n  // why\n  .", text),
    "renamed locals": lambda text: re.sub(r"\bpo\b", "應用", text.replace("label", "étiquette")).replace(
        "({ 應用 })", "({ po: 應用 })"
    ),
    "require": lambda text: re.sub(r"import (\{.*?\}) from (\S+);", r"const \1 = require(\2);", text),
    "import * as": lambda text: re.sub(
        r"\b(test|expect)(?=[.(])", r"all_\1.\1", re.sub(r"import \{ (\w+) \}", r"import * as all_\1", text)
    ),
}


@pytest.mark.parametrize("style", STYLES)
@settings(seeded, max_examples=10)
@given(specs)
def test_style_does_not_change_the_plan(planned, style, spec):
    assert shape(planned(STYLES[style](spec))) == shape(planned(spec))


@pytest.mark.parametrize("name", ["case.spec.js", "case.spec.mjs", "case.spec.tsx", "ça va.spec.ts"])
def test_the_kind_of_file_does_not_change_the_plan(planned, name):
    spec = one_test("\n".join([*ACTIONS[:1], *CHECKS[1:3]]))

    assert shape(planned(spec, name)) == shape(planned(spec))


AWKWARD = [
    '"',
    "'",
    "`",
    "${x}",
    "*/",
    "\n",
    "\u2028",
    "{{ 7 * 7 }}",
    "{% raw %}",
    "<b>",
    "\\",
    "é",
    "😀",
    " ",
]


@seeded
@given(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6).map("".join))
def test_titles_and_prompts_stay_text(planned, words):
    quoted = json.dumps(words)
    body = f"async ({{ po }}) => {{ await po.sendPrompt(word); await po.sendPrompt({quoted}); }}"

    [file] = [f for f in planned(f"{HEAD}for (const word of [{quoted}]) test(word, {body});").files if f.spec]

    root = Source(file.path, file.content).root
    strings = [string_value(node) for node in walk(root) if node.type == "string"]
    assert not root.has_error
    assert strings.count(words) == 3
    assert f"{words} (integration)" in strings
