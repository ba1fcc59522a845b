"""Each of these would be a green test that checks less than its source."""

import pytest
from specs import HEAD, blockers, one_test, output, squeezed

from migrator.report.ranking import rank

PROMPT = '  await po.sendPrompt("hi");\n'


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('const list = po.page.getByTestId("x"); expect(await list.count()).toBe(0);', "needs-dom"),
        ('await po.expectToast("saved");', "unknown-call"),
        ('await po.sendPrompt("hi", { retries: 2 });', "unknown-option"),
        ('await po.sendPrompt("hi", { ...JSON.parse("{}") });', "unknown-option"),
        ("await po.sendPrompt(`tc=${process.env.CASE}`);", "not-constant"),
        ("if (process.env.CI) await po.snapshotMessages();", "unsure-flow"),
        ('await Promise.all([po.sendPrompt("a"), po.sendPrompt("b")]);', "not-awaited"),
        ('po.sendPrompt("floating");', "not-awaited"),
        ("console.log(po.userDataDir);", "browser-value"),
        ("expect(1).toBeCustom();", "unknown-call"),
        ("await po.page.evaluate(() => localStorage.clear());", "needs-dom"),
        (
            "await po.settings.toggleAutoApprove();\n"
            "expect(po.settings.recordSettings().autoApproveChanges).toBe(true);",
            "reads-back",
        ),
        (
            'function app() { expect(1).toBe(2); return "minimal"; }\n'
            "await po.navigation.goToAppsTab(); await po.importApp(app());",
            "nested-call",
        ),
        (
            'async function again(n) { await po.sendPrompt("x"); if (n) await again(n - 1); }await again(2);',
            "recursive-helper",
        ),
    ],
)
def test_it_is_a_gap(plan_spec, body, code):
    plan = plan_spec(one_test(PROMPT + body))

    assert code in blockers(plan)
    assert [file for file in plan.files if file.spec] == []


def test_each_unknown_call_is_ranked_by_itself(plan_spec):
    plan = plan_spec(one_test(PROMPT + 'await po.expectToast("a");\nexpect(1).toBeCustom();'))

    assert [(gap.code, gap.call, gap.unlocks) for gap in rank(plan).gaps] == [
        ("unknown-call", "expect.toBeCustom", 0),
        ("unknown-call", "po.expectToast", 0),
    ]


def test_a_test_that_only_reads_back_its_own_setting_is_not_migrated(plan_spec):
    write = (
        'await po.page.evaluate(() => window.electron.ipcRenderer.invoke("set-user-settings", { a: 1 }));\n'
    )
    check = "expect(po.settings.recordSettings().a).toBe(1);\n"

    assert blockers(plan_spec(one_test(write + check))) == ["reads-back"]
    assert blockers(plan_spec(one_test(write + check + PROMPT + "await po.snapshotMessages();"))) == []


def test_an_automatic_fixture_that_asserts_is_not_dropped(plan_spec):
    head = """import { expect } from "@playwright/test";
import { test as base } from "./helpers/test_helper";
const test = base.extend({ clean: [async ({}, use) => { await use(); expect(1).toBe(1); }, { auto: true }] });
"""
    assert blockers(plan_spec(one_test(PROMPT, head))) == ["custom-fixture"]


def test_a_hook_that_a_helper_module_registers_comes_along(plan_spec):
    helper = f'{HEAD}test.afterEach(() => {{ expect("from the helper").toBeTruthy(); }});\nexport {{ test }};'

    plan = plan_spec(
        one_test(PROMPT, 'import { test } from "./checked";'), files={"e2e-tests/checked.ts": helper}
    )

    assert 'expect("from the helper").toBeTruthy();' in output(plan)
    assert [(each.file, each.line) for each in plan.tests[0].assertions] == [("e2e-tests/checked.ts", 3)]


def test_an_option_that_the_page_object_turns_on_by_default_counts(plan_spec, corpus_root):
    file = corpus_root / "e2e-tests/helpers/page-objects/PageObject.ts"
    original = file.read_text()

    file.write_text(original.replace("setUp({ autoApprove = false", "setUp({ autoApprove = true"))
    assert "autoApprove: true" in output(plan_spec(one_test(PROMPT)))

    file.write_text(original.replace("setUp({ autoApprove", "setUp({ withTelemetry = true, autoApprove"))
    assert blockers(plan_spec(one_test(PROMPT))) == ["unknown-option"]


def test_a_check_that_a_team_added_to_an_action_is_not_dropped(plan_spec, corpus_root):
    file = corpus_root / "e2e-tests/helpers/page-objects/PageObject.ts"
    start = "async approveProposal() {"
    file.write_text(file.read_text().replace(start, start + 'await this.expectToast("Ready");'))

    assert blockers(plan_spec(one_test(PROMPT + "await po.approveProposal();"))) == ["check-in-action"]


def test_a_lost_assertion_blocks_its_own_test_alone(plan_spec):
    spec = one_test(PROMPT + '  await expect(po.page.getByText("x")).toBeVisible();\n  expect(1).toBe(1);')

    plan = plan_spec(spec + f'test("other", async ({{ po }}) => {{\n{PROMPT}}});')

    assert [test.status for test in plan.tests] == ["blocked", "migrated"]
    assert [(each.line, each.fidelity) for each in plan.tests[0].assertions] == [(7, "lost"), (8, "exact")]


def test_a_test_that_needs_a_browser_says_so_on_any_target(plan_spec):
    spec = one_test(PROMPT + 'expect(await po.page.getByText("x").boundingBox()).toBeTruthy();')

    for target in ("auto", "node", "dom"):
        [test] = plan_spec(spec, target=target).tests
        assert (test.status, test.gaps[0].code) == ("browser-only", "geometry")


def test_exact_refuses_a_projection(plan_spec):
    spec = one_test(PROMPT + "await po.snapshotMessages();")

    assert [each.fidelity for each in plan_spec(spec).tests[0].assertions] == ["projected"]
    assert blockers(plan_spec(spec, exact=True)) == ["projection"]


def test_baselines_are_named_as_playwright_names_them(plan_spec):
    body = """await po.sendPrompt("[dump]"); await po.snapshotServerDump(); await po.snapshotMessages();
await po.snapshotServerDump("request", { name: "no ext" }); await po.snapshotServerDump("last-message");"""
    spec = f'{HEAD}test.describe("a: b", () => {{ test("c (d)", async ({{ po }}) => {{ {body} }}); }});'

    baselines = plan_spec(spec).tests[0].baselines

    assert [baseline.path.split("case.spec.ts_")[1] for baseline in baselines] == [
        "a-b-c-d-1.txt",
        "c-d-1.aria.yml",
        "no-ext",
        "a-b-c-d-2.txt",
    ]
    assert [
        baseline.snapshot_key.removeprefix("a: b > c (d) (integration) > ") for baseline in baselines
    ] == [
        "c (d) > unmasked, for migrate --verify 1",
        "c (d) 2",
        "c (d) > unmasked, for migrate --verify 2",
        "c (d) > unmasked, for migrate --verify 3",
    ]


@pytest.mark.parametrize(
    "line",
    [
        'expect("a").not.toContain("b");',
        'expect.soft([1], "why").not.toHaveLength(2);',
        'await expect(Promise.reject(new Error("x"))).rejects.toThrow("x");',
        "const cells = new Array(3).fill(0); expect(cells).toEqual([0, 0, 0]);",
        '{ const po = { sendPrompt: (text: string) => text }; expect(po.sendPrompt("a")).toBe("a"); }',
        'const page = { fill: (n: number) => n }; expect(page.fill(1)).toBe(1); // "page" is ours',
        r"""expect('it\'s \u00e9\n').toMatch(/it's \S\n/); /* kept */""",
    ],
)
def test_ordinary_code_carries_over_untouched(plan_spec, line):
    assert line in output(plan_spec(one_test(f"{PROMPT}  {line}")))


@pytest.mark.parametrize(("rest", "uses"), [("", 0), ('await po.sendPrompt("first");', 2)])
def test_a_hook_is_imported_only_if_it_is_written(plan_spec, rest, uses):
    spec = f"""{HEAD}
test.beforeEach(async ({{ po }}) => {{ await po.setUp({{ autoApprove: true }}); {rest} }});
test("t", async ({{ po }}) => {{ await po.sendPrompt("hi"); await po.snapshotMessages(); }});
"""
    assert output(plan_spec(spec)).count("beforeEach") == uses


def test_no_comment_is_lost(plan_spec):
    spec = f"""// c1
{HEAD}
// c2
test.describe("g", () => {{
  // c3
  test.beforeEach(async ({{ po }}) => {{
    await po.setUp({{ /* c4 */ autoApprove: true }}); // c5
  }});

  /** c6 */
  test("t", async ({{ po }}) => {{
    await po.sendPrompt(
      // c7
      "hi",
    );
    // c8
  }});
}});"""

    code = output(plan_spec(spec))

    assert [number for number in range(1, 9) if f" c{number}" not in code] == []


def test_lines_in_a_template_literal_keep_their_indentation(plan_spec):
    prompt = "`one\n  two\n\nthree`"

    assert f"streamChat({prompt})" in output(plan_spec(one_test(f"  await po.sendPrompt({prompt});")))


def test_code_in_a_template_literal_is_not_tidied(plan_spec):
    prompt = "`f(() => {\n});\nf((unused) => {\n  const idle = 1;\n});\n`"

    assert prompt in output(plan_spec(one_test(f"  await po.sendPrompt({prompt});")))


def test_the_specs_own_names_are_not_captured(plan_spec):
    body = 'const harness = "mine"; const transcript = "ours";\nawait po.sendPrompt(harness + transcript);\n'

    code = squeezed(output(plan_spec(one_test(body + "await po.snapshotMessages();"))))

    assert "harness_.streamChat(harness+transcript)" in code
    assert "awaittranscript_(harness_)" in code
    assert "transcriptastranscript_" in code
