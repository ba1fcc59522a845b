"""A project's Python rules."""

import json

import pytest
from shop_project import EXAMPLES, Shop, gaps, output

MODULE = """\
from migrator.api import *


@rule("own", calls=["{call}"], positional=None)
def own(site: Site) -> Outcome:
    {body}
"""


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def report(shop, *args):
    result = shop.run("e2e", "--dry-run", "--format", "json", *args)
    return result.exit_code, json.loads(result.stdout)


def statuses(data):
    return [test["status"] for test in data["tests"]]


def test_a_module_runs_only_when_allowed(shop):
    shop.use_module('import pathlib\npathlib.Path(__file__).with_name("ran").touch()')
    for command in (["e2e", "--dry-run"], ["rules"], ["rules", "test"]):
        assert "need --allow-rule-modules" in " ".join(shop.run(*command).output.split())
    assert shop.run("rules", "new", "shop.pay").exit_code == 0
    assert not (shop.root / "ran").exists()
    shop.run("rules", "--allow-rule-modules")
    assert (shop.root / "ran").exists()
    assert not (shop.root / "__pycache__").exists()


def test_a_module_may_have_a_bom_and_crlf_and_print(shop):
    shop.use_module("\ufeff" + (EXAMPLES["migrate_rules.py"] + 'print("é")\n').replace("\n", "\r\n"))
    code, data = report(shop, "--allow-rule-modules")
    assert (code, statuses(data)) == (0, ["migrated", "migrated"])


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        ("\ndef (", 2, "SyntaxError"),
        ("\n\nimport no_such_package", 3, "ModuleNotFoundError"),
        ("import sys\nsys.exit(3)", 2, "SystemExit"),
        (MODULE.replace('["{call}"]', '"shop.pay"').format(body="..."), 4, "needs a list of calls"),
    ],
)
def test_a_module_that_does_not_load_is_an_error_and_the_run_goes_on(shop, source, line, words):
    shop.use_module(source)
    code, data = report(shop, "--allow-rule-modules")
    (error,) = data["errors"]
    assert (code, error["file"], error["line"]) == (2, "migrate_rules.py", line)
    assert words in error["message"]
    assert statuses(data) == ["migrated", "blocked"]


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("return 1 / 0", 6, "failed on e2e/cart.spec.ts:12: ZeroDivisionError"),
        ("return None", 4, "NoneType, not a Rewrite"),
        ('return Rewrite("harness.pay(")', 4, "not valid TypeScript"),
        ('return Rewrite("f()", Check("projected"))', 4, "neither EXACT"),
        ('return Obstacle("a", "b", "c")', 4, "kind is none of"),
    ],
)
def test_a_faulty_rule_fails_only_its_spec(shop, body, line, words):
    shop.plan("await shop.total();")
    shop.use_module(MODULE.format(call="shop.pay", body=body))
    code, data = report(shop, "--allow-rule-modules")
    (error,) = (each for each in data["errors"] if each["file"] == "migrate_rules.py")
    assert (code, error["line"]) == (2, line)
    assert words in error["message"]
    assert [(test["spec"], test["status"]) for test in data["tests"]] == [("e2e/one.spec.ts", "migrated")]


@pytest.mark.parametrize(
    ("call", "body", "use", "code"),
    [
        ("shop.confirm", 'Rewrite("f()")', "await shop.confirm();", "undeclared-assertion"),
        ("shop.confirm", 'Rewrite("", EXACT)', "await shop.confirm();", "undeclared-assertion"),
        ("expect.toBeEven", 'Obstacle("x", "rule", "m", blocking=False)', "expect(2).toBeEven();", "x"),
        ("shop.pay", "Rewrite(site.constant(0))", "await shop.pay(process.env.HOW);", "not-constant"),
    ],
)
def test_a_rule_cannot_lose_a_check_by_a_slip(shop, call, body, use, code):
    shop.use_module(MODULE.format(call=call, body=f"return {body}"))
    assert gaps(shop.plan(use)) == [code]


def test_a_forgotten_await_is_added(shop):
    shop.use_module(MODULE.format(call="shop.confirm", body='return Rewrite("harness.assertPaid()", EXACT)'))
    assert "await harness.assertPaid();" in output(shop.plan("await shop.confirm();"))


def test_two_rules_for_a_call_are_refused_at_the_later_one(shop):
    shop.use_module(MODULE.format(call="shop.total", body="..."))
    result = shop.run("e2e", "--allow-rule-modules")
    assert result.exit_code == 2
    assert 'migrate_rules.py:4: the rules "shop.total" and "own" both map' in result.stderr


def test_a_module_extends_the_chat_flow_rules(plan_spec):
    body = """return Rewrite(f"await {site.name('invoke')}({site.harness}, 'restart')")"""
    files = {
        "migrate.toml": 'rule_modules = ["own.py"]',
        "own.py": MODULE.format(call="po.clickRestart", body=body),
    }
    spec = """import { test } from "./helpers/test_helper";
test("t", async ({ po }) => { await po.sendPrompt("hi"); await po.clickRestart(); });"""
    code = output(plan_spec(spec, files=files, allow_rule_modules=True))
    assert "await invoke(harness, 'restart');" in code
    assert "import { expectSuccess, invoke, startApp }" in code


def test_a_case_that_does_not_hold_fails(shop):
    shop.use_module(EXAMPLES["migrate_rules.py"].replace('"card": "CARD"', '"card": "VISA"'))
    result = shop.run("rules", "test", "--allow-rule-modules")
    assert result.exit_code == 1
    assert "SHOP_PAY_CASE: the output lacks" in result.stdout
