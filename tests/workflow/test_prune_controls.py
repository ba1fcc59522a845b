"""Prune never removes the last test that operates a control through the UI."""

import pytest
from workflow_support import (
    OUT,
    STAYING_SPEC,
    all_verified,
    browser_case,
    case,
    chat_app,
    commit,
    listed_by_title,
    put,
    read,
    report,
    spec,
)

from migrator.codemod.vitest import cached_verdicts

A, B = "e2e-tests/a.spec.ts", "e2e-tests/b.spec.ts"
RETRY, UNDO = "await po.chatActions.clickRetry();", "await po.chatActions.clickUndo();"


def clicking(title, *steps):
    return case(title, f'await po.sendPrompt("{title}");', *steps, "expect(1).toBe(1);")


def suite(*tests):
    return spec(*tests, head='import { expect } from "@playwright/test";\n')


@pytest.fixture
def migrated(tmp_path, monkeypatch):
    def build(files, targets=""):
        root = chat_app(tmp_path / "app", files)
        put(root, {"migrate.toml": f"{read(root, 'migrate.toml')}\n[targets]\n{targets}\n"})
        report(root, "e2e-tests")
        return commit(root)

    monkeypatch.setattr(cached_verdicts, "current", all_verified)
    monkeypatch.setattr("migrator.codemod.prune.list_check.list_suite", listed_by_title)
    return build


def prune(root, *arguments):
    """The titles that went, and what is said of each test that stays for a control."""
    plan = report(root, "prune", *arguments, "--accept-unproven")
    commit(root)
    return [test["title"] for test in plan["tests"]], [each for each in plan["notices"] if " for:\n" in each]


def test_the_fewest_tests_stay_and_each_names_its_controls(migrated):
    tests = clicking("retry", RETRY), clicking("undo", UNDO), clicking("both", RETRY, UNDO)
    root = migrated({A: suite(*tests), **STAYING_SPEC})
    gone, [said] = prune(root, A)
    heading, *controls = said.split("\n")
    assert (gone, heading) == (["retry", "undo"], f'Kept {A}:20 "both" for:')
    assert controls == [f'click on getByRole("button", {{ name: "{name}" }})' for name in ("Retry", "Undo")]
    assert prune(root, A)[0] == []


def test_a_test_outside_the_paths_counts_until_its_own_turn(migrated):
    root = migrated({A: suite(clicking("a", RETRY)), B: suite(clicking("b", RETRY)), **STAYING_SPEC})
    assert prune(root, A) == (["a"], [])
    gone, [said] = prune(root, "e2e-tests")
    assert (gone, "Retry" in said) == ([], True)


@pytest.mark.parametrize(
    ("other", "gone"),
    [
        (browser_case("b", RETRY), ["a"]),
        (browser_case("b", f"await expect(async () => {{ {RETRY} }}).toPass();"), ["a"]),
        (browser_case("b", f"if (await po.page.title()) {RETRY}"), []),
        (browser_case("b", "test.skip();", RETRY), []),
        (browser_case("b", "test.skip(!process.env.TOKEN);", RETRY), []),
        (browser_case("b", 'await po.page.getByRole("button", { name: "Retry" }).hover();'), []),
    ],
)
def test_only_a_test_that_surely_operates_the_control_counts(migrated, other, gone):
    assert prune(migrated({A: suite(clicking("a", RETRY)), B: suite(other), **STAYING_SPEC}), A)[0] == gone


def test_a_key_pressed_elsewhere_is_another_control(migrated):
    enter = 'await po.page.keyboard.press("Enter");'
    root = migrated({A: suite(clicking("a", enter)), B: suite(browser_case("b", enter))})
    config = read(root, "migrate.toml") + '[calls]\n"keyboard.press" = "console.log($1)"\n'
    assert report(put(root, {"migrate.toml": config}), A)["tests"][0]["target"] == "node"
    gone, [said] = prune(commit(root), A)
    assert (gone, said.split("\n")[1:]) == ([], [f'press("Enter") on keyboard at {A}:8'])


def test_a_released_dom_test_counts_while_it_runs(migrated):
    files = {A: suite(clicking("a", RETRY)), B: suite(clicking("b", RETRY)), **STAYING_SPEC}
    root = migrated(files, f'"{B}" = "dom"')
    assert prune(root, B) == (["b"], [])
    path = f"{OUT}/b.dom.integration.test.ts"
    released = read(root, path)
    for text in (released.replace('test("b"', 'test.skip("b"'), f'// migrate:held-back "b"\n{released}'):
        assert prune(commit(root, {path: text}), A)[0] == []
    assert prune(commit(root, {path: released}), A) == (["a"], [])


def test_a_dom_test_does_not_count_for_what_its_glue_bypasses(migrated, monkeypatch):
    root = migrated({A: suite(clicking("a"), clicking("b", RETRY))}, f'"{A}" = "dom"')
    assert len(report(root, "prune", A, "--accept-unproven", "--dry-run")["tests"]) == 2
    monkeypatch.setattr(
        "migrator.rules.dyad.profile.own_dom.OwnGlueDom.bypasses", lambda _, call: call.name == "po.importApp"
    )
    gone, [said] = prune(root, A)
    assert (gone, "Import" in said, "Retry" in said) == (["b"], True, False)


def test_a_test_released_on_another_target_is_migrated_again_before_it_goes(migrated):
    root = migrated({A: suite(clicking("a"), clicking("b", RETRY)), **STAYING_SPEC})
    assert prune(root, A)[0] == ["a"]
    released = read(root, f"{OUT}/a.integration.test.ts")
    commit(root, {"migrate.toml": f'{read(root, "migrate.toml")}"{A} > b" = "dom"\n"{A} > a" = "node"\n'})
    assert prune(root, A)[0] == []
    plan = report(root, A)
    assert [test["output"] for test in plan["tests"]] == [f"{OUT}/a.dom.integration.test.ts"]
    assert not [notice for notice in plan["notices"] if "[targets]" in notice]
    assert prune(commit(root), A) == (["b"], [])
    assert read(root, f"{OUT}/a.integration.test.ts") == released


def test_a_twin_keeps_its_target_once_the_other_is_pruned(migrated):
    away = "await po.navigation.goToSettingsTab();"
    root = migrated({A: suite(clicking("same")), B: suite(clicking("same", away)), **STAYING_SPEC})
    assert prune(root, B) == (["same"], [])
    assert report(root, A, "--check")["tests"][0]["dom_reason"]["code"] == "differs-only-in-ui"
