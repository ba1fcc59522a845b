"""`[harness]` and `[calls]` in migrate.toml."""

import pytest
from shop_project import Shop, gaps, output

from migrator.errors import InputError


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


@pytest.mark.parametrize(
    ("mapping", "body", "expected"),
    [
        ('"shop.open" = "harness.go($1)"', "await shop.open();", 'await harness.go("home");'),
        ('"shop.open" = "harness.go($1)"', "await shop.open('$2 \\' {{ x }}');", "go('$2 \\' {{ x }}');"),
        ("'shop.open' = 'harness.go(`/${$1}`, \"$1\")'", 'await shop.open("a");', 'go(`/${"a"}`, "$1")'),
        ('"shop.pay" = "harness.pay($1 * 2)"', "await shop.pay(1 + 2);", "pay((1 + 2) * 2)"),
        ('"shop.pay" = "harness.pay($1.trim())"', 'await shop.pay("a" + "b");', 'pay(("a" + "b").trim())'),
        ('"shop.add" = "harness.add($1, $2)"', 'await shop.add("a");', '("a", { count: 1, timeout: 0 })'),
        ('"shop.add" = "harness.add($1, $2)"', 'await shop.add("a", { gift: true });', "{ gift: true })"),
        ('"shop.add" = "f($1, $2.count)"', 'const count = 4; await shop.add("a", { count });', '"a", count)'),
        (
            '"shop.add" = "f($1, $2.count)"',
            'const o = { count: 4 }; await shop.add("a", o);',
            '"a", o.count)',
        ),
        (
            '"shop.total" = "harness.a + harness.b"',
            "log(await shop.total() * 2);",
            "(harness.a + harness.b) * 2",
        ),
        ('"shop.pay" = "harness.a($1); harness.b()"', "await shop.pay(1);", "await harness.b();"),
        ('"shop.pay" = "const x = $1; f(x)"', "await shop.pay(1);", "{\n    const x = 1;\n    await f(x);"),
        ('"shop.open" = ""', "log(1);\nawait shop.open();\nlog(2);", "log(1);\n    log(2);"),
        ('"shop.pay" = "f($1)"', "const { pay } = { pay: log }; const s = shop; await s.pay(pay);", "f(pay)"),
        ('"Shop.pay" = "f($1)"', "const own = new Shop(shop.page);\nawait own.pay(1);", "await f(1);"),
        ('"page.goto" = "harness.go($1)"', 'await shop.page.goto("/a");', 'await harness.go("/a");'),
        ('"shop.dragToBasket" = "harness.fill()"', "await shop.dragToBasket();", "await harness.fill();"),
        (
            '"shop.total" = "harness.total()"\n"shop.pay" = "harness.pay($1)"',
            "await shop.pay(await shop.total());",
            "await harness.pay(await harness.total());",
        ),
        (
            '"shop.confirm" = { to = "expect(harness.paid()).resolves.toBe(true)", assertion = "exact" }',
            "await shop.confirm();",
            "await expect(harness.paid()).resolves",
        ),
    ],
)
def test_substitutes(shop, mapping, body, expected):
    shop.map_calls(mapping)
    assert expected in output(shop.plan(body))


@pytest.mark.parametrize(
    ("mapping", "body", "code"),
    [
        ('"shop.open" = "harness.go()"', 'await shop.open("a");', "unused-argument"),
        ("'shop.open' = 'harness.go(\"/$1\")'", 'await shop.open("a");', "unused-argument"),
        ('"shop.add" = "f($1, $2.count)"', 'await shop.add("a", { timeout: 1 });', "unused-argument"),
        ('"shop.add" = "f($1, $2.count)"', 'await shop.add("a", JSON.parse(text));', "unknown-option"),
        ('"shop.add" = "f($1, $2.count)"', 'await shop.add("a", { ...extra });', "unknown-option"),
        ('"shop.pay" = "f($1)"', "await shop.pay(...given);", "argument-form"),
        ('"shop.pay" = "f($1, $1)"', "await shop.pay(next());", "argument-form"),
        ('"shop.pay" = "f((x) => x === $1)"', "const x = 1; await shop.pay(x);", "argument-form"),
        ('"shop.expectNotice" = "f($1)"', 'await shop.expectNotice("a");', "undeclared-assertion"),
        ('"shop.confirm" = ""', "await shop.confirm();", "undeclared-assertion"),
        (
            '"shop.confirm" = { to = "// no", assertion = "exact" }',
            "await shop.confirm();",
            "undeclared-assertion",
        ),
        ('"shop.total" = ""', "log(await shop.total());", "result-used"),
        ('"shop.total" = "a(); b()"', "log(await shop.total());", "result-used"),
        ('"shop.pay" = "shop.pay($1)"', "await shop.pay(1);", "browser-value"),
        ('"shop.pay" = "f($1)"', "await shop.pay(shop.notice);", "browser-value"),
        ('"locator.click" = "f()"', "await shop.notice.click();", "needs-rule"),
        ('"expect.toBeEven" = { to = "f()", assertion = "exact" }', "expect(2).toBeEven();", "needs-rule"),
        ('"Row.remove" = "f()"', 'await new Row(shop.page, "tea").remove();', "needs-rule"),
        ('"shop.inDialog" = "f($1)"', "await shop.inDialog(async () => expect(1).toBe(1));", "needs-rule"),
        ('"shop.open" = "expect(f()).toMatchSnapshot()"', "await shop.open();", "needs-rule"),
        ("", "await shop.open();", "unknown-call"),
    ],
)
def test_what_would_be_lost_is_a_gap(shop, mapping, body, code):
    shop.map_calls(mapping)
    plan = shop.plan(body)
    assert code in gaps(plan)
    assert (plan.tests[0].status, plan.files) == ("blocked", ())
    assert not any("DOM target" in gap.next_step for gap in plan.tests[0].gaps)


def test_a_projection_is_in_the_ledger_and_exact_refuses_it(shop):
    (check,) = shop.plan('await shop.expectNotice("a");').tests[0].assertions
    assert (check.line, check.fidelity) == (3, "projected")
    assert "not that it is shown" in check.note
    assert gaps(shop.plan('await shop.expectNotice("a");', exact=True)) == ["projection"]


def test_a_mapped_snapshot_is_compared_with_its_baseline(shop):
    shop.map_calls('"shop.snapshotReceipt" = { to = "expect(f($1)).toMatchSnapshot()", assertion = "exact" }')
    (baseline,) = shop.plan('await shop.snapshotReceipt("paid.txt");').tests[0].baselines
    assert baseline.path.startswith("e2e/one.spec.ts-snapshots/paid")
    assert baseline.snapshot_key == "one (integration) > one 1"


def test_an_unmapped_call_that_needs_a_browser_stays_by_design(shop):
    assert shop.plan("await shop.dragToBasket();").tests[0].status == "browser-only"


def test_a_fixture_that_acts_must_be_named(shop):
    shop.edit("migrate.toml", 'fixture = "shop"', "")
    assert gaps(shop.plan("await shop.total();")) == ["custom-fixture"]
    shop.edit("e2e/fixtures.ts", 'await page.goto("/");', "")
    assert "await harness.total();" in output(shop.plan("await shop.total();"))


@pytest.mark.parametrize("check", ['await expect(page).toHaveURL("/");', "await new Shop(page).confirm();"])
def test_a_named_fixture_that_asserts_is_a_gap(shop, check):
    shop.edit("e2e/fixtures.ts", "await use(new Shop(page));", f"await use(new Shop(page)); {check}")
    assert gaps(shop.plan("await shop.total();")) == ["fixture-assertion"]


def test_vitest_is_imported_once_below_the_pragma(shop):
    own = '// @vitest-environment node\nimport { it } from "vitest";\nimport { startShop'
    shop.edit("migrate.toml", "import { startShop", own)
    lines = output(shop.plan("await shop.total();")).split("\n")
    assert lines[:3] == [
        "// @vitest-environment node",
        'import { afterAll, beforeAll, describe } from "vitest";',
        'import { it } from "vitest";',
    ]


def test_calls_alone_pick_the_profile_and_a_template_can_be_replaced(shop):
    shop.edit("migrate.toml", 'profile = "harness"', 'templates = "layouts"')
    shop.write("layouts/node_test.ts.j2", "it({{ tests[0].title | literal }}, () => {});\n")
    assert output(shop.plan("await shop.total();")) == 'import { it } from "vitest";\nit("one", () => {});\n'


def test_a_protected_output_folder_is_not_written(shop):
    shop.edit("migrate.toml", '["test/harness.ts"]', '["test/"]')
    before = shop.files()
    assert shop.run("e2e").exit_code == 2
    assert shop.files() == before


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"harness.total()"', '"harness.total("', 19, "not valid TypeScript"),
        ("await harness.stop();", "await (", 15, "not valid TypeScript"),
        ('"harness = await', '"const harness = await', 14, "must only assign `harness`"),
        ("let harness: Harness;", "", 14, "declare it in `harness.preamble`"),
        ('"shop.total"', '"test.step"', 19, "both map test.step"),
    ],
)
def test_a_mistake_in_the_configuration_names_its_line(shop, old, new, line, words):
    shop.edit("migrate.toml", old, new)
    with pytest.raises(InputError, match=words) as caught:
        shop.plan("await shop.total();")
    assert (caught.value.file, caught.value.line) == ("migrate.toml", line)


def test_calls_extend_the_chat_flow_rules(plan_spec):
    spec = """import { test } from "./helpers/test_helper";
test("t", async ({ po }) => {
  const harness = "mine";
  await po.sendPrompt(harness);
  await po.clickRestart();
});"""
    plan = plan_spec(spec, files={"migrate.toml": '[calls]\n"po.clickRestart" = "harness.restart()"'})
    assert "await harness_.restart();" in output(plan)
