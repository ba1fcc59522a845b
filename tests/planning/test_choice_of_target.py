"""The action under test cannot vanish: it is in the ledger, or the test keeps its page."""

import json
import re

import pytest

from migrator.codemod.planning import PlanOptions, parallel, plan
from migrator.codemod.profiles import profile_for
from migrator.errors import InputError
from migrator.project.checkout import Project
from migrator.project.config import parse_config
from migrator.report import html_report, json_report, markdown_report, text_report
from migrator.report.merge import merge
from migrator.report.style import Style

A, B = "e2e/a.spec.ts", "e2e/b.spec.ts"
FIXTURES = """\
import { test as base, expect } from "@playwright/test";
export { expect };
export class Shop {
  constructor(readonly page) {}
  async add(item) { await this.page.getByLabel("Item").fill(item); await this.page.keyboard.press("Enter"); }
  async buy({ index = 0 } = {}) { await this.page.getByText("Buy").nth(index).click({ timeout: 5 }); }
  async buyFirst() { await this.page.getByText("Buy").first().click(); }
  async buyByMenu() { await this.page.click("#menu", { button: "right" }); }
  async addTea() { await this.page.getByText("Tea").click(); }
  async unmapped() {}
}
export const test = base.extend({
  shop: async ({ page }, use) => { await page.getByText("Log in").click(); await use(new Shop(page)); },
});
"""
CONFIG = """\
profile = "harness"
[harness]
fixture = "shop"
preamble = "let harness: any;"
[calls]
"shop.add" = "harness.add($1)"
"shop.addTea" = 'harness.add("tea")'
"shop.buy" = { to = "harness.buy()", options = ["index"] }
"shop.buyFirst" = "harness.buy()"
"shop.buyByMenu" = "harness.buy()"
[targets]
"""
TWIN = "differs-only-in-ui"


def case(title, body):
    return f'test("{title}", async ({{ shop }}) => {{\n{body}\nexpect(1).toBe(1);\n}});\n'


@pytest.fixture
def shop(tmp_path):
    """Plans specs of a project that has a harness of its own, and no DOM target."""

    def planned(specs, given=None, targets="", **options):
        files = {
            path: f'import {{ test, expect }} from "./fixtures";\n{text}' for path, text in specs.items()
        }
        files |= {"e2e/fixtures.ts": FIXTURES, "migrate.toml": CONFIG + targets, "package.json": "{}"}
        (tmp_path / "e2e").mkdir(exist_ok=True)
        for path, text in {**files, "playwright.config.ts": 'export default { testDir: "e2e" };'}.items():
            (tmp_path / path).write_text(text)
        return plan(profile_for(Project.open(tmp_path)), given or list(specs), PlanOptions(**options))

    return planned


def blockers(planned):
    assert planned.errors == ()
    return [[gap.code for gap in test.gaps if gap.blocking] for test in planned.tests]


def chat(*tests):
    return 'import { test } from "./helpers/test_helper";\n' + "".join(tests)


def chat_case(title, *steps):
    lines = ["await po.setUp();", 'await po.sendPrompt("hi");', *steps, "await po.snapshotMessages();"]
    return f"test({title}, async ({{ po }}) => {{\n" + "\n".join(lines) + "\n});\n"


def test_the_ledger_names_each_control_in_every_format(shop):
    steps = 'await shop.add("tea");\nawait buy(shop);\nawait shop.buyByMenu();'
    planned = shop({A: case("a", steps) + "async function buy(shop) { await shop.buy({ index: 1 }); }"})
    assert [
        (each.line, each.call, each.action, each.control) for each in planned.tests[0].replaced_actions
    ] == [
        (3, "shop.add", "fill", 'getByLabel("Item")'),
        (3, "shop.add", 'press("Enter")', "keyboard"),
        (8, "shop.buy", "click", 'getByText("Buy").nth(1)'),
        (5, "shop.buyByMenu", 'click({ button: "right" })', 'locator("#menu")'),
    ]
    assert [(each.call, each.control) for each in planned.routine_actions] == [
        ("shop", 'getByText("Log in")')
    ]
    for report in (text_report, markdown_report, html_report, json_report):
        assert ".nth(1)" in report.render_plan(planned, Style())


def test_set_up_is_said_once_also_by_merged_shards(shop):
    specs = {A: case("a", 'await shop.add("a");'), B: case("b", 'await shop.add("b");')}
    whole = json_report.dump(shop(specs))
    shards = [(path, json_report.parse(json_report.dump(shop(specs, [path])))) for path in specs]
    assert json.loads(json_report.dump(merge(shards))) == json.loads(whole)
    assert whole.count('Log in\\")"') == 1


@pytest.mark.parametrize(
    ("first", "second", "gaps"),
    [
        ("await shop.buy();", "await shop.buy({ index: 1 });", [TWIN]),
        ('await shop.add("tea");', "await shop.addTea();", [TWIN]),
        (
            "const a = 'x'; await shop.add(a); await test.step('one', async () => { await shop.buy(); });",
            'const b = "x" // Why\nawait shop.add(b);'
            'await test.step("two", async () => { await shop.buyByMenu() });',
            [TWIN],
        ),
        ("await shop.buy();", "await shop.buyFirst();", []),
        ('await shop.add("a"); await shop.buy();', 'await shop.add("b"); await shop.buyByMenu();', []),
    ],
)
def test_twins_are_not_migrated_where_there_is_no_dom_target(shop, first, second, gaps):
    specs = {A: case("a", first), B: case("b", second)}
    whole = shop(specs)
    assert blockers(whole) == [gaps, gaps]
    assert (*shop(specs, [A]).tests, *shop(specs, [B]).tests) == whole.tests


def test_twins_are_found_across_processes(shop, monkeypatch):
    monkeypatch.setattr(parallel, "_SPECS_PER_PROCESS", 1)
    specs = {A: case("a", "await shop.buy();"), B: case("b", "await shop.buyByMenu();")}
    assert blockers(shop(specs, jobs=2)) == [[TWIN], [TWIN]]


def test_of_a_loops_cases_only_what_the_code_reads_counts(shop):
    cases = '[{ item: "x", index: 0 }, { item: "x", index: 1 }, { item: "y", index: 2 }]'
    test = case("T", "await shop.add(each.item);\nawait shop.buy({ index: each.index });")
    planned = shop({A: f"for (const each of {cases})\n" + test.replace('"T"', "`${each.index}`")})
    assert blockers(planned) == [[TWIN], [TWIN], []]
    assert planned.tests[0].gaps[0].line == 5


def test_a_twin_that_the_team_sets_to_node_moves_and_says_what_it_loses(shop):
    tests = case("a", "await shop.buy();") + case("b", "await shop.buyByMenu();")
    a, b = shop({A: tests}, targets=f'"{A} > a" = "node"').tests
    assert (a.target, [gap.code for gap in a.gaps], b.status) == ("node", [TWIN], "blocked")


@pytest.fixture
def plan_chat(plan_spec, corpus_root):
    def planned(text, targets="", **options):
        config = f'[glue]\ndom = "glue.ts"\n[targets]\n{targets}'.replace("SPEC", "e2e-tests/case.spec.ts")
        return plan_spec(text, files={"migrate.toml": config, "glue.ts": ""}, **options)

    return planned


def reasons(planned):
    return [
        (test.target, test.dom_reason and (test.dom_reason.code, test.dom_reason.line))
        for test in planned.tests
    ]


def test_two_buttons_for_one_action_take_the_dom_target(plan_chat):
    loop = chat(
        "for (const index of [0, 1])\n",
        chat_case("`${index}`", "await po.chatActions.clickNewChat({ index });"),
    )
    assert reasons(plan_chat(loop)) == [("dom", (TWIN, 6))] * 2
    assert blockers(plan_chat(loop, target="node")) == [[TWIN]] * 2


def test_the_reason_is_the_first_step_that_needs_the_page(plan_chat):
    steps = (
        'await po.page.getByText("a").hover();',
        'await test.expect(po.page.getByText("b")).toBeVisible();',
    )
    few = plan_chat(chat(chat_case('"a"', *steps)))
    assert reasons(few) == [("dom", ("needs-dom", 5))]
    assert re.search(
        r"case.spec.ts:2  a: the test uses the page.* \(line 5\)", text_report.render_plan(few, Style())
    )
    many = plan_chat(chat("for (let n = 0; n < 30; n++)\n", chat_case("`${n}`", *steps)))
    rows = text_report.render_plan(many, Style()).split("\n")
    [said] = [row for row in rows if "the test uses the page" in row]
    assert said.startswith("  30 tests: ")


def test_the_nearest_entry_sets_the_target_and_the_option_overrides_none(plan_chat):
    inner = chat_case('"b"'), chat_case('"c"')
    text = chat(chat_case('"a"'), 'test.describe("g", () => {\n', *inner, "});\n")
    targets = '"./SPEC" = "dom"\n"SPEC > g" = "node"\n"SPEC > g > c" = "auto"'
    assert reasons(plan_chat(text, targets)) == [("dom", ("configured", 4)), ("node", None), ("node", None)]
    assert blockers(plan_chat(text, targets, target="node")) == [["other-target"], [], []]
    assert [test.target for test in plan_chat(text, targets, target="dom").tests] == ["dom", None, "dom"]


def test_a_loop_follows_its_dom_test_unless_one_is_set_to_node(plan_chat):
    loop = chat("for (const n of [0, 1])\n", chat_case("`${n}`"))
    assert reasons(plan_chat(loop, '"SPEC > 0" = "dom"')) == [
        ("dom", ("configured", 4)),
        ("dom", ("grouped", 3)),
    ]
    assert blockers(plan_chat(loop, '"SPEC > 0" = "dom"\n"SPEC > 1" = "node"')) == [["inseparable-tests"], []]


def test_an_entry_that_matches_nothing_is_named(shop):
    planned = shop({A: case("pays", "")}, targets=f'"{A} > pay" = "node"\r\n"e2e/aa.spec.ts" = "node"')
    assert planned.notices == (
        f'migrate.toml:12: `[targets]` names "pay", which is not a test of {A}; did you mean "pays"?',
        f"migrate.toml:13: `[targets]` names e2e/aa.spec.ts, which is not a spec; did you mean {A}?",
    )


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ('"b.spec.ts" = "DOM"', 'did you mean "dom"'),
        ('b.spec.ts = "dom"', "one key in quotes"),
        ('"../b.spec.ts" = "dom"', "inside the project"),
        ('"./a.spec.ts" = "node"', 'duplicates "a.spec.ts"'),
    ],
)
def test_a_bad_entry_is_an_error_at_its_line(entry, complaint):
    with pytest.raises(InputError, match=complaint) as error:
        parse_config(f'[targets]\n"a.spec.ts" = "dom"\n{entry}\n')
    assert (error.value.file, error.value.line) == ("migrate.toml", 3)


@pytest.mark.parametrize("target", ["node", "dom"])
@pytest.mark.parametrize("children", ["contain", "equal"])
def test_the_configs_rule_for_aria_children_keeps_a_test_in_playwright(plan_spec, target, children):
    rule = f'expect: {{ toMatchAriaSnapshot: {{ children: "{children}" }} }}'
    files = {
        "playwright.config.ts": f'export default {{ testDir: "e2e-tests", {rule} }};',
        "migrate.toml": '[glue]\ndom = "glue.ts"',
        "glue.ts": "",
    }
    [gaps] = blockers(plan_spec(chat(chat_case('"a"')), files=files, target=target))
    assert set(gaps) == ({"aria-children"} if children == "equal" else set())
