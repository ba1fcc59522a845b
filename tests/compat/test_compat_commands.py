"""The commands, flags, exit codes and JSON fields of 68c3389. Additions are allowed."""

import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from compat_support import (
    MIGRATE,
    ROOT,
    RULES,
    Checkout,
    assert_fields,
    environment,
    frozen_json,
    options_in,
    run,
)

FLAGS = frozen_json("flags.json")
OUTPUT = "tests/migrated/cart.integration.test.ts"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """For commands that write nothing."""
    checkout = Checkout.thaw("shop", tmp_path_factory.mktemp("shared"))
    yield checkout
    assert checkout.changes() == []


@pytest.fixture
def shop(tmp_path):
    return Checkout.thaw("shop", tmp_path)


@pytest.fixture(scope="module")
def help_pages():
    with ThreadPoolExecutor(2) as pool:
        pages = pool.map(lambda command: run([*MIGRATE, *command.split(), "--help"], ROOT).stdout, FLAGS)
        return dict(zip(FLAGS, pages, strict=True))


@pytest.mark.parametrize("command", FLAGS, ids=lambda command: command or "migrate")
def test_a_command_keeps_its_flags_and_choices(help_pages, command):
    assert re.search(rf"Usage: .*{command} ", help_pages[command])
    now = options_in(help_pages[command])
    for flag, takes in FLAGS[command].items():
        assert flag in now
        if isinstance(takes, list):
            assert set(takes) <= set(now[flag]), flag
        else:
            assert bool(now[flag]) == takes, flag


def test_version():
    assert re.search(r"\d+\.\d+\.\d+", run([*MIGRATE, "--version"], ROOT).stdout)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("gaps", ["gaps", "e2e", RULES]),
        # Without a token, a dry run makes no request.
        ("gaps issues", ["gaps", "e2e", RULES, "--file-issues", "--repo", "owner/name", "--dry-run"]),
        ("doctor", ["doctor"]),
        ("rules list", ["rules", "list", RULES]),
        ("rules explain", ["rules", "explain", "shop-pay", RULES]),
        ("rules new", ["rules", "new", "shop.unmapped", "--dry-run"]),
    ],
)
def test_json_fields(shop, name, args):
    shop.replace("e2e/pay.spec.ts", "shop.wrap()", "shop.unmapped()")
    assert_fields(name, shop.json(*args))


def test_init_writes_a_config_and_overwrites_nothing(tmp_path):
    spa = Checkout.thaw("spa", tmp_path)
    before = spa.read("vitest.migrated.config.ts")
    (spa.root / "migrate.toml").unlink()
    assert_fields("init", spa.json("init"))
    assert re.search(r'^profile = "spa"', spa.read("migrate.toml"), re.MULTILINE)
    assert spa.read("vitest.migrated.config.ts") == before


def test_strict_exits_1_for_a_blocked_test(shared):
    report = shared.json("e2e", RULES, "--dry-run", "--strict", code=1)
    assert {test["status"] for test in report["tests"]} == {"migrated", "blocked", "browser-only", "skipped"}


@pytest.mark.parametrize("args", [["e2e", "--no-such-flag"], ["missing"], ["report", "package.json"]])
def test_bad_usage_and_bad_input_exit_2(shared, args):
    done = shared.migrate(*args, code=2)
    assert args[-1] in done.stdout + done.stderr


def test_check_exits_1_until_a_run_has_written_the_change(shop):
    shop.replace("e2e/cart.spec.ts", "Added 1", "Added one")
    shop.commit()
    assert_fields("check", shop.json("e2e", RULES, "--check", code=1))
    assert shop.changes() == []
    shop.migrate("e2e", RULES)
    assert "Added one" in shop.read(OUTPUT)
    shop.migrate("e2e", RULES, "--check")


def test_a_bad_file_exits_2_and_does_not_stop_the_others(shop):
    shop.write("e2e/broken.spec.ts", 'import { test } from "./fixtures";\ntest("x", async ( => {\n')
    report = shop.json("e2e", RULES, "--dry-run", code=2)
    assert_fields("errors", report)
    assert [error["file"] for error in report["errors"]] == ["e2e/broken.spec.ts"]
    assert any(test["status"] == "migrated" for test in report["tests"])


def test_an_edit_under_an_old_stamp_is_refused_with_2_unless_forced(shop):
    shop.replace(OUTPUT, "toBe(11)", "toBe(12)")
    report = shop.json("e2e", RULES, code=2)
    assert [file["path"] for file in report["files"] if file["action"] == "refused"] == [OUTPUT]
    assert "toBe(12)" in shop.read(OUTPUT)
    shop.migrate("e2e", RULES, "--force")
    assert "toBe(12)" not in shop.read(OUTPUT)


def test_a_test_that_does_not_verify_exits_1(shop):
    shop.write("e2e/snapshots/cart.spec.ts_sum.txt", "Total: 12\n")
    report = shop.json("e2e/cart.spec.ts", RULES, "--verify", code=1)
    (verify,) = [test["verify"] for test in report["tests"] if test["title"] == "cart > sums"]
    assert verify["state"] == "differs"
    (baseline,) = verify["baselines"]
    assert baseline["state"] == "differs"
    assert "Total: 12" in baseline["diff"]


def test_guard_exits_1_for_a_protected_file(shop):
    shop.migrate("guard")
    shop.write("tests/harness.ts", "export {};\n")
    assert_fields("guard", shop.json("guard", code=1))


def test_doctor_exits_1_without_dependencies(shop):
    (shop.root / "node_modules").unlink()
    assert any(not each["ok"] and each["remedy"] for each in shop.json("doctor", code=1)["findings"])


def test_an_interrupt_exits_130(shop):
    started = shop.root / "started"
    shop.write("migrate_rules.py", f"import time\nopen({str(started)!r}, 'w').close()\ntime.sleep(60)\n")
    with subprocess.Popen(
        [*MIGRATE, "e2e", RULES],
        cwd=shop.root,
        env=environment(),
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        deadline = time.monotonic() + 60
        while not started.exists() and process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(90) == 130
