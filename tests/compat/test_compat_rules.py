"""The rule API of 68c3389, as docs/writing-rules.md gave it. Optional additions are allowed."""

import inspect
import json

import pytest
from compat_support import FROZEN, RULES, Checkout, assert_fields

from migrator import api

REQUIRED = inspect.Parameter.empty
# Each callable's positional parameters in order, then those that are passed by name, with their defaults.
SIGNATURES = {
    "rule": (
        {"id": REQUIRED},
        {"calls": REQUIRED, "positional": 0, "options": (), "keeps_callbacks": False},
    ),
    "Rewrite": ({"code": REQUIRED, "check": None}, {}),
    "Check": ({"fidelity": "exact", "note": ""}, {}),
    "Obstacle": ({"code": REQUIRED, "kind": REQUIRED, "message": REQUIRED, "next_step": ""}, {}),
    "Case": ({"path": REQUIRED, "before": REQUIRED, "after": "", "gap": ""}, {}),
    "browser_only": ({"code": REQUIRED, "message": REQUIRED}, {}),
    "unfinished": ({"site": REQUIRED}, {}),
    "literal": ({"value": REQUIRED}, {}),
}

PROBE_RULES = '''
import json

from migrator.api import Check, Outcome, Rewrite, Site, literal, rule


@rule("probe-pay", calls=["shop.pay"], positional=1, options=["tip"])
def probe_pay(site: Site) -> Outcome:
    """Writes down all that a rule is shown."""
    seen = {
        "code": site.code(index=0),
        "absent": site.code(5),
        "all_code": list(site.all_code()),
        "constant": site.constant(index=0),
        "tip": site.option("tip"),
        "default": site.option(key="other", default=9),
        "harness": site.harness,
        "name": site.name("sleep"),
        "is_statement": site.is_statement,
        "call": [site.call.name, site.call.member, site.call.file, site.call.line],
    }
    with open(SEEN, "w") as file:
        json.dump(seen, file)
    return Rewrite(f"await {site.harness}.checkOut({literal(seen['constant'])})")


@rule("probe-empty", calls=["shop.expectEmpty"])
def probe_empty(site: Site) -> Outcome:
    """A projected check."""
    return Rewrite(f"expect({site.harness}.total()).toBeLessThan(1)", Check("projected", "sees less"))


@rule("probe-settle", calls=["shop.settle"], keeps_callbacks=True)
def probe_settle(site: Site) -> Outcome:
    """Drops the call."""
    return Rewrite("")
'''

PROBE_SPEC = """import { test } from "./fixtures";

test("probes", async ({ shop }) => {
  await shop.pay("card", { tip: 2 });
  await shop.settle();
  await shop.expectEmpty();
});
"""


@pytest.fixture
def shop(tmp_path):
    return Checkout.thaw("shop", tmp_path)


def test_the_names():
    names = {*SIGNATURES, "EXACT", "Code", "Outcome", "Site"}
    assert names <= set(api.__all__)
    assert names <= set(dir(api))


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_takes_the_old_calls(name):
    positional, named = SIGNATURES[name]
    signature = inspect.signature(getattr(api, name))
    old = positional | named
    assert list(signature.parameters)[: len(positional)] == list(positional)
    assert {key: signature.parameters[key].default for key in old} == old
    assert set(signature.bind(*positional, **named).arguments) == set(old)
    assert set(signature.bind(**old).arguments) == set(old)


@pytest.mark.parametrize("name", ["Rewrite", "Check", "Obstacle", "Case"])
def test_the_fields_of_a_value_can_be_read(name):
    given = {"fidelity": "projected", "kind": "harness", "check": api.EXACT}
    fields = {key: given.get(key, key) for key in SIGNATURES[name][0]}
    value = getattr(api, name)(**fields)
    assert {key: getattr(value, key) for key in fields} == fields


def test_the_helpers():
    assert api.EXACT.fidelity == "exact"
    assert api.browser_only("code", "message").kind == "browser"
    assert isinstance(api.Rewrite(None), api.Outcome)
    assert isinstance(api.Obstacle("code", "rule", "message"), api.Outcome)
    data = {"a": [1, True, None, "x"], "b-c": api.Code("f()")}
    assert api.literal(data) == '{ a: [1, true, null, "x"], "b-c": f() }'


def test_what_a_rule_is_shown_and_may_answer(shop, tmp_path):
    seen = tmp_path / "seen.json"
    shop.write("migrate_rules.py", f"SEEN = {str(seen)!r}\n{PROBE_RULES}")
    shop.write("e2e/probe.spec.ts", PROBE_SPEC)
    report = shop.json("e2e/probe.spec.ts", RULES, "--dry-run")
    assert json.loads(seen.read_text()) == {
        "code": '"card"',
        "absent": "",
        "all_code": ['"card"', "{ tip: 2 }"],
        "constant": "card",
        "tip": 2,
        "default": 9,
        "harness": "harness",
        "name": "sleep",
        "is_statement": True,
        "call": ["shop.pay", "pay", "e2e/probe.spec.ts", 4],
    }
    (test,) = report["tests"]
    assert test["status"] == "migrated", test["gaps"]
    assert ("projected", "sees less") in [(each["fidelity"], each["note"]) for each in test["assertions"]]
    (code,) = [file["content"] for file in report["files"] if file["path"] == test["output"]]
    for part in ['harness.checkOut("card")', "toBeLessThan(1)"]:
        assert part in code
    assert "shop.settle" not in code


def test_the_old_module_and_mappings_give_the_same_calls_and_gaps(shop):
    output = "tests/migrated/cart.integration.test.ts"
    (shop.root / output).unlink()
    report = shop.json("e2e", RULES)
    for call in [
        "await harness.add(4, 2)",
        "await harness.add(3, 1)",
        "expect(harness.total()).toBe(11)",
        'await harness.checkOut("COUPON", { tip: 2 })',
        "await sleep(1)",
        "expect(harness.total()).toBe(0)",
        'expect(harness.notices).toContain("Added 1")',
    ]:
        assert call in shop.read(output)
    assert {
        ("pays by cheque", "blocked", "payment-method", "harness"),
        ("prints", "browser-only", "print-dialog", "browser"),
        ("wraps", "blocked", "unfinished-rule", "rule"),
    } <= {
        (test["title"], test["status"], gap["code"], gap["kind"])
        for test in report["tests"]
        for gap in test["gaps"]
    }


def test_a_module_that_passes_needs_is_an_error_at_its_line(shop):
    shop.write("migrate_rules.py", (FROZEN / "shop/project/migrate_rules.py").read_text())
    said = shop.migrate("e2e", RULES, "--dry-run", code=2).stderr
    assert "migrate_rules.py:18" in said
    assert "unexpected keyword argument 'needs'" in said


def test_the_old_case_passes_and_a_wrong_one_exits_1(shop):
    assert_fields("rules test", shop.json("rules", "test", RULES))
    shop.replace("migrate_rules.py", '"card": "CARD"', '"card": "VISA"')
    assert "VISA" in shop.migrate("rules", "test", RULES, code=1).stdout
