import pytest
from specs import HEAD, blockers, output

BODY = 'async ({ po }) => { await po.sendPrompt("hi"); }'


def listed(plan):
    assert plan.errors == ()
    return [(test.title, test.status) for test in plan.tests]


@pytest.mark.parametrize(
    ("imports", "callee"),
    [
        ('import { test as it } from "./helpers/test_helper";', "it"),
        ('import * as all from "./helpers/test_helper";', "all.test"),
        ('const { test: scenario } = require("./helpers/test_helper");', "scenario"),
        ('const all = require("./helpers/test_helper");', "all.test"),
        ('import { test } from "./helpers/test_helper"; const mine = test.extend({});', "mine"),
        ('import { test } from "./helpers/test_helper";', "test.only"),
        ('import { testWithConfig } from "./helpers/test_helper";', "testWithConfig({})"),
    ],
)
def test_a_test_is_found_by_its_binding(plan_spec, imports, callee):
    plan = plan_spec(f'{imports}\n{callee}("one", {BODY});\n')

    assert listed(plan) == [("one", "migrated")]
    assert ".only" not in output(plan)


def test_a_function_that_is_merely_named_test_declares_nothing(plan_spec):
    plan = plan_spec(f'function test(a, b) {{}}\ntest("one", {BODY});')
    assert plan.tests == ()
    assert [error.message for error in plan.errors] == ["declares no test: nothing calls Playwright's `test`"]


@pytest.mark.parametrize(
    "loop",
    [
        'for (const n of ["a", "b"]) test(`t ${n}`, BODY);',
        '[{ n: "a" }, { n: "b" }].forEach(({ n }) => { test("t " + n, BODY); });',
        "for (const [n] of Object.entries({ a: 1, b: 2 })) { test(`t ${n}`, BODY); }",
        'const all = ["a", "b"]; for (let i = 0; i < all.length; i++) { test(`t ${all[i]}`, BODY); }',
        'function make(n) { test(`t ${n}`, BODY); }\nmake("a"); make("b");',
        'for (const n of ["A", "x", "B"].filter((c) => c !== "x")) test(`t ${n.toLowerCase()}`, BODY);',
        'import all from "./cases.json"; for (const n of all) test(`t ${n}`, BODY);',
    ],
)
def test_tests_made_from_constant_data_are_listed_one_by_one(plan_spec, loop):
    plan = plan_spec(HEAD + loop.replace("BODY", BODY), files={"e2e-tests/cases.json": '["a", "b"]'})

    assert listed(plan) == [("t a", "migrated"), ("t b", "migrated")]


def test_each_test_of_a_loop_keeps_its_own_values(plan_spec):
    loop = "for (let n = 1; n <= 2; n++) test(`t ${n}`, async ({ po }) => { await po.sendPrompt(`p${n}`); });"

    code = output(plan_spec(HEAD + loop))

    assert code.index("const n = 1;") < code.index('"t 2 (integration)"') < code.index("const n = 2;")


@pytest.mark.parametrize(
    "spec",
    [
        'import fs from "fs"; for (const n of fs.readdirSync(".")) test(`t ${n}`, BODY);',
        'if (process.env.SLOW) test("t", BODY);',
    ],
)
def test_a_test_that_only_the_run_can_list_is_a_gap(plan_spec, spec):
    assert "dynamic-tests" in blockers(plan_spec(HEAD + spec.replace("BODY", BODY)))


@pytest.mark.parametrize(
    ("spec", "status"),
    [
        ('test.skip("t", BODY);', "skipped"),
        ('test.fixme("t", BODY);', "skipped"),
        ('test.describe.skip(() => { test("t", BODY); });', "skipped"),
        ('test.skip(true, "why"); test("t", BODY);', "skipped"),
        ('test("t", async ({ po }) => { test.skip(); await po.sendPrompt("hi"); });', "skipped"),
        ('test.fail("t", BODY);', "blocked"),
        ('test("t", async ({ po }) => { test.fail(); await po.sendPrompt("hi"); });', "blocked"),
        ('test.describe.serial(() => { test("t", BODY); });', "blocked"),
        ('test("t", { tag: "@slow" }, BODY);', "migrated"),
        ('// migrate-keep: it guards the packaged build\ntest("t", BODY);', "browser-only"),
        ('// migrate-keep\ntest("t", BODY);', "blocked"),
    ],
)
def test_modifiers_keep_their_meaning(plan_spec, spec, status):
    assert listed(plan_spec(HEAD + spec.replace("BODY", BODY))) == [("t", status)]


def test_a_conditional_skip_stays_conditional(plan_spec):
    spec = f"""import {{ test, testSkipIfWindows }} from "./helpers/test_helper";
testSkipIfWindows("a", {BODY});
test.describe("group", () => {{
  test.skip(!process.env.KEY, "needs a key");
  test("b", {BODY});
}});"""

    code = output(plan_spec(spec))

    assert 'describe.skipIf(process.platform === "win32")("a (integration)"' in code
    assert 'describe.skipIf((!process.env.KEY))("group > b (integration)"' in code


def test_a_keep_comment_holds_only_what_it_stands_on(plan_spec):
    spec = f"""{HEAD}
// migrate-keep: smoke tests
test.describe("kept", () => {{ test("a", {BODY}); }});
test("b", {BODY});"""

    plan = plan_spec(spec)

    assert listed(plan) == [("kept > a", "browser-only"), ("b", "migrated")]
    assert plan.tests[0].gaps[0].message == "kept in Playwright: smoke tests"


def test_two_tests_with_one_title_do_not_collide(plan_spec):
    plan = plan_spec(f'{HEAD}test("t", {BODY});\ntest("t", {BODY});')

    assert len({test.vitest_path for test in plan.tests}) == 2


def test_what_one_test_assigns_for_the_next_keeps_both(plan_spec):
    spec = f"""{HEAD}const options = {{ autoApprove: false }};
test("a", async ({{ po }}) => {{
  options.autoApprove = true; await po.setUp(options); await po.sendPrompt("x"); }});
test("b", async ({{ po }}) => {{ await po.setUp(options); await po.sendPrompt("x"); }});"""

    gaps = [[gap.code for gap in test.gaps] for test in plan_spec(spec).tests]

    assert gaps == [["shared-state"], ["shared-state"]]
