"""What 0.1.0 stored in the projects that it initialised, verified and pruned still opens."""

import hashlib
import json
from dataclasses import dataclass

import pytest
from compat_support import FORMATS, FROZEN, RULES, Checkout, assert_holds, frozen_json

from migrator.codemod.vitest.store import Store

FROZEN_DIGEST = "26f19554d5d60545f533fe8c20d4f91e391077417174bcbbe8bf9a9cb1cca473"

REPORTS = ["shop/report.json", "spa/report.json"]
# Each generated file's tests. The files in RELEASED are the only copy of theirs.
TESTS = {
    "shop": {
        "cart.integration.test.ts": ["sums", "empties", "notifies"],
        "pay.integration.test.ts": ["pays by card"],
        "receipt.integration.test.ts": ["prints the total"],
    },
}
RELEASED = {
    "shop": [
        "tests/migrated/pay.integration.test.ts",
        "tests/migrated/receipt.integration.test.ts",
        "tests/migrated/__snapshots__/receipt.integration.test.ts.snap",
    ],
}
# The spec that is still there, its stamped file, and its tests.
STAMPED = {
    "shop": (
        "e2e/cart.spec.ts",
        "tests/migrated/cart.integration.test.ts",
        ["cart > sums", "cart > empties", "cart > notifies"],
    ),
}


def all_green(name):
    return {file: dict.fromkeys(titles, "passed") for file, titles in TESTS[name].items()}


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """As the release left it. Tests that write take a copy."""
    return Checkout.thaw("shop", tmp_path_factory.mktemp("frozen"))


@dataclass
class Verified:
    checkout: Checkout
    report: dict


@pytest.fixture(scope="module")
def verified(frozen, tmp_path_factory):
    """After today's `init --install` and `migrate --verify`."""
    checkout = frozen.copy(tmp_path_factory.mktemp("verified"))
    checkout.upgrade()
    report = checkout.json("e2e", "--verify", RULES)
    checkout.commit()
    return Verified(checkout, report)


def test_the_frozen_files_are_as_released():
    digest = hashlib.sha256()
    files = [path for path in FROZEN.rglob("*") if path.is_file() and ".ruff_cache" not in path.parts]
    for name in sorted(path.relative_to(FROZEN).as_posix() for path in files):
        digest.update(name.encode() + b"\0" + (FROZEN / name).read_bytes() + b"\0")
    assert digest.hexdigest() == FROZEN_DIGEST, "restore tests/compat/frozen; see the README beside it"


@pytest.mark.parametrize("name", REPORTS)
def test_the_old_report_opens_whole(tmp_path, name):
    assert_holds(Checkout("none", tmp_path).json("report", str(FROZEN / name)), frozen_json(name))


@pytest.mark.parametrize("kind", [each for each in FORMATS if each != "json"])
def test_the_old_report_renders(tmp_path, kind):
    reports = [str(FROZEN / name) for name in REPORTS]
    shown = Checkout("none", tmp_path).migrate("report", *reports, "--format", kind).stdout
    assert "cannot pay by cheque" in shown
    assert "e2e/pay.spec.ts" in shown
    if kind == "sarif":
        assert "gap/payment-method" in {each["ruleId"] for each in json.loads(shown)["runs"][0]["results"]}
    if kind == "html":
        assert "remembers" in shown


def test_an_old_record_still_stands_for_its_test_file(tmp_path):
    checkout = Checkout.thaw("spa", tmp_path)
    records = list(checkout.root.glob(".migrate/verify/*/*.json"))
    assert {json.loads(record.read_text())["version"] for record in records} == {1}
    record = Store(checkout.root).load("migrated-tests/greet.migrated.ts")
    assert {test.state for test in (*record.first.tests, *record.replay.tests)} == {"passed"}
    assert {json.loads(record.read_text())["version"] for record in records} == {2}


def test_a_new_run_verifies_and_knows_its_files(frozen, verified):
    _, output, titles = STAMPED[frozen.name]
    report = verified.report
    assert report["schema"] == 1
    assert report["errors"] == []
    assert [file["path"] for file in report["files"] if file["action"] == "refused"] == []
    assert [
        (test["title"], test["output"], test["verify"]["state"])
        for test in report["tests"]
        if test["status"] == "migrated"
    ] == [(title, output, "verified") for title in titles]
    for path in [*RELEASED[frozen.name], "migrate.toml"]:
        assert verified.checkout.read(path) == frozen.read(path), path


def test_the_pruned_tests_still_run_after_a_new_run(frozen, verified):
    assert verified.checkout.vitest() == all_green(frozen.name)


def test_the_rest_can_be_pruned_after_a_new_run(frozen, verified, tmp_path):
    checkout = verified.checkout.copy(tmp_path)
    spec, _, titles = STAMPED[frozen.name]
    report = checkout.json("prune", spec, "--accept-projected", "--accept-unproven", RULES)
    assert [test["title"] for test in report["tests"]] == titles
    assert not (checkout.root / spec).exists()


def test_an_edit_under_an_old_stamp_is_refused_unless_forced(tmp_path):
    shop, output = Checkout.thaw("shop", tmp_path), STAMPED["shop"][1]
    shop.replace(output, "toBe(11)", "toBe(12)")
    report = shop.json("e2e", RULES, code=2)
    assert [file["path"] for file in report["files"] if file["action"] == "refused"] == [output]
    assert "toBe(12)" in shop.read(output)
    shop.migrate("e2e", RULES, "--force")
    assert "toBe(11)" in shop.read(output)
