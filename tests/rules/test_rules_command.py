"""`migrate rules list`, `explain` and `new`."""

import ast
import json
import re
import subprocess

import pytest
from click.testing import CliRunner
from shop_project import Shop, gaps

from migrator.cli import main
from migrator.codemod.mapping.registry import built_in, families


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "a shop")


@pytest.fixture
def anywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(main, ["rules", *args])


def test_lists_every_rule_outside_a_project(anywhere):
    assert anywhere().stdout == anywhere("list").stdout
    assert "  send-prompt " in anywhere().stdout
    listed = json.loads(anywhere("--format", "json").stdout)["rules"]
    assert [rule["id"] for rule in listed] == [rule.id for family in families() for rule in built_in(family)]


def test_the_markdown_list_has_a_section_for_every_rule(anywhere):
    sections = re.findall(r"^## (.*)", anywhere("list", "--format", "markdown").stdout, re.MULTILINE)
    assert sections == [rule.id for family in families() for rule in built_in(family)]


def test_explains_by_id_or_call(anywhere):
    shown = anywhere("explain", "send-prompt").stdout
    assert 'Before:\n    await po.sendPrompt("tc=basic");' in shown
    assert "Options: skipWaitForCompletion, timeout" in shown
    assert anywhere("explain", "po.sendPrompt").stdout == shown
    assert anywhere("explain", "undo", "--format", "markdown").stdout.startswith("## undo\n")


@pytest.mark.parametrize(("typed", "meant"), [("send-promt", "send-prompt"), ("po.setup", "po.setUp")])
def test_suggests_the_nearest_name(anywhere, typed, meant):
    result = anywhere("explain", typed)
    assert result.exit_code == 2
    assert f'did you mean "{meant}"?' in result.stderr


def test_lists_a_teams_rules_and_none_of_the_chat_flow(shop):
    listed = json.loads(shop.run("rules", "list", "--format", "json").stdout)["rules"]
    assert {rule["origin"] for rule in listed} == {"playwright", "migrate.toml"}
    assert "harness.addItem($1, $2.count)" in shop.run("rules", "explain", "shop.add").stdout


@pytest.mark.parametrize("target", ["e2e/cart.spec.ts:12", "shop.pay"])
def test_a_new_rule_is_a_gap_its_case_holds_and_a_second_run_adds_nothing(shop, target):
    assert shop.run("rules", "new", target).exit_code == 0
    assert shop.read("migrate.toml").startswith('version = 1\nrule_modules = ["migrate_rules.py"]\n')
    module = shop.read("migrate_rules.py")
    assert (
        '@rule("shop-pay", calls=["shop.pay"], positional=1)\ndef shop_pay(site: Site) -> Outcome:' in module
    )
    assert "takes a coupon" in module
    assert "sums the cart" not in module
    tested = shop.run("rules", "test", "--allow-rule-modules")
    assert (tested.exit_code, "1 case" in tested.stdout) == (0, True)
    before = shop.files()
    assert "already has a rule" in shop.run("rules", "new", target).stdout
    assert shop.files() == before
    assert gaps(shop.plan('await shop.pay("card");')) == ["unfinished-rule"]


def test_a_name_takes_its_shortest_test_as_the_case(shop):
    shop.plan("await shop.pay(1);")
    assert shop.run("rules", "new", "shop.pay").exit_code == 0
    assert '"e2e/one.spec.ts"' in shop.read("migrate_rules.py")


def test_the_module_keeps_its_form(shop):
    old = (
        "\ufeff#!/usr/bin/env python\r\n'''Règles.'''\r\nimport os  # why\r\n"
        "from migrator.api import (\r\n\trule,  # ours\r\n)\r\n\r\n"
        "def shop_pay( x ):\r\n\treturn   os.sep+'\\n'\r\n\r\n# The end."
    )
    shop.use_module(old)
    assert shop.run("rules", "new", "shop.pay").exit_code == 0
    new = shop.read("migrate_rules.py")
    assert new.startswith(old[: old.index("from migrator")])
    assert "rule,  # ours\r\n" in new
    assert old[old.index("def shop_pay") :] + "\r\n\r\n\r\n@rule(" in new
    assert "def shop_pay_2(site: Site) -> Outcome:\r\n\t" in new
    assert "\n" not in new.replace("\r\n", "")
    assert shop.run("rules", "test", "--allow-rule-modules").exit_code == 0


def test_the_specs_text_stays_text(shop):
    line = """await shop.pay(`\"\"\"\\n{x}\\\\` + '\"\"\"\"é\x0c\\N');"""
    shop.plan(line)
    assert shop.run("rules", "new", "e2e/one.spec.ts:3").exit_code == 0
    nodes = ast.walk(ast.parse(shop.read("migrate_rules.py")))
    assert sum(isinstance(node, ast.Constant) and line in str(node.value) for node in nodes) == 2


def test_a_gap_in_a_helper_with_options(shop):
    shop.map_calls("")
    shop.write("e2e/steps.ts", 'export async function fill(s) {\n  await s.add("a", { gift: true });\n}')
    shop.edit("e2e/cart.spec.ts", 'await shop.pay("coupon");', "await fill(shop);")
    shop.edit("e2e/cart.spec.ts", "import {", 'import { fill } from "./steps";\nimport {')
    assert shop.run("rules", "new", "e2e/steps.ts:2", "--module", "tools/rules.py").exit_code == 0
    assert 'positional=1, options=["gift", "count", "timeout"])' in shop.read("tools/rules.py")
    assert shop.run("rules", "test", "--allow-rule-modules").exit_code == 0


def test_a_dry_run_prints_the_change_as_a_patch(shop):
    subprocess.run(["git", "init", "-q"], cwd=shop.root, check=True)
    before = shop.files()
    patch = shop.run("rules", "new", "shop.pay", "--dry-run").stdout_bytes
    planned = json.loads(shop.run("rules", "new", "shop.pay", "--dry-run", "--format", "json").stdout)
    assert [file["path"] for file in planned["files"]] == ["migrate_rules.py", "migrate.toml"]
    assert shop.files() == before
    subprocess.run(["git", "apply"], input=patch, cwd=shop.root, check=True)
    assert [shop.read(file["path"]) for file in planned["files"]] == [f["content"] for f in planned["files"]]


def test_a_chat_flow_project_gets_its_configuration(corpus_root):
    spec = 'import { test } from "./helpers/test_helper";\ntest("t", ({ po }) => po.expectToast("a"));'
    (corpus_root / "e2e-tests/a.spec.ts").write_text(spec)
    for args in (["new", "po.expectToast"], ["test", "--allow-rule-modules"]):
        assert CliRunner().invoke(main, ["rules", *args, "--root", str(corpus_root)]).exit_code == 0
    assert (corpus_root / "migrate.toml").read_text() == 'version = 1\nrule_modules = ["migrate_rules.py"]\n'


@pytest.mark.parametrize(
    ("args", "module", "words"),
    [
        (["shop.pya"], "", "did you mean `shop.pay`?"),
        (["shop.add"], "", "already has a rule"),
        (["e2e/cart.spec.ts:1"], "", "e2e/cart.spec.ts:1: no test makes a call here"),
        (["e2e/absent.spec.ts:1"], "", "no such file"),
        (["shop.pay", "--module", "../out.py"], "", "inside the project"),
        (["shop.pay", "--module", "testing/fake-llm-server/a.py"], "", "a harness file"),
        (["shop.pay", "--module", "other.py"], "x = 1", "to `rule_modules` first"),
        (["shop.pay"], "\ndef (", "migrate_rules.py:2: not valid Python"),
        (["shop.pay"], "class Case: ...", "`Case` here is not migrator.api's"),
    ],
)
def test_new_refuses_and_writes_nothing(shop, args, module, words):
    if module:
        shop.use_module(module)
    before = shop.files()
    result = shop.run("rules", "new", *args)
    assert (result.exit_code, shop.files()) == (2, before)
    assert words in result.stderr
