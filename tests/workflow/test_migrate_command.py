import json
import os
from importlib.metadata import version

import pytest
from workflow_support import (
    OUT,
    actions,
    all_verified,
    browser_case,
    case,
    chat_app,
    commit,
    git,
    migrate,
    migrate_process,
    node_case,
    put,
    read,
    report,
    spec,
    tree,
)

from migrator.codemod.output import reconcile

A, NAME = "e2e-tests/a.spec.ts", "a.integration.test.ts"
OUTPUT = f"{OUT}/{NAME}"


@pytest.fixture
def root(tmp_path):
    return chat_app(tmp_path / "my app", {A: spec(node_case("één"), browser_case("two"))})


def test_a_dry_run_prints_the_patch_that_a_run_applies(root, tmp_path):
    before = tree(root)
    result = migrate(root, A, "--dry-run")
    assert (result.exit_code, tree(root)) == (0, before)
    assert "1 migrated" in result.stderr
    git(tmp_path, "clone", "--quiet", root, "other")
    git(tmp_path / "other", "apply", stdin=result.stdout_bytes)
    migrate(root, A)
    assert tree(root) == tree(tmp_path / "other")
    assert read(root, OUTPUT).startswith("// @vitest-environment node\n")


def test_a_second_run_changes_nothing_and_starts_no_formatter(root, monkeypatch):
    batches = []
    monkeypatch.setattr(reconcile, "format_files", lambda _, texts: batches.append(texts) or texts)
    assert actions(report(root, "e2e-tests")) == {NAME: "create"}
    before = tree(root)
    assert {file["action"] for file in report(root, ".")["files"]} == {"unchanged"}
    assert (tree(root), len(batches)) == (before, 1)


def test_check_notices_a_changed_spec(root):
    report(root, A, "--check", code=1)
    assert not (root / OUTPUT).exists()
    report(root, A)
    report(root, A, "--check")
    put(root, {A: read(root, A).replace("[dump]", "[dump] more")})
    assert actions(report(root, A, "--check", code=1)) == {NAME: "update"}


def test_an_edited_file_needs_force(root):
    report(root, A)
    generated = read(root, OUTPUT)
    put(root, {OUTPUT: generated.replace("one", "mine").replace("één", "mine")})
    before = tree(root)
    assert actions(report(root, A, code=2)) == {NAME: "refused"}
    assert tree(root) == before
    assert actions(report(root, A, "--force")) == {NAME: "update"}
    assert read(root, OUTPUT) == generated


def test_a_windows_checkout_is_no_edit_and_keeps_its_line_endings(root):
    report(root, A)
    put(root, {OUTPUT: "\ufeff" + read(root, OUTPUT).replace("\n", "\r\n")})
    report(root, A, "--check")
    put(root, {A: spec(node_case("renamed"))})
    assert actions(report(root, A)) == {NAME: "update"}
    assert "\n" not in read(root, OUTPUT).replace("\r\n", "")


def test_formatting_the_output_afterwards_is_no_edit(root, monkeypatch):
    def tidy(text):
        return text.replace("  ", "\t")

    report(root, A, "--no-format")
    put(root, {OUTPUT: tidy(read(root, OUTPUT))})
    monkeypatch.setattr(reconcile, "format_files", lambda _, texts: {p: tidy(t) for p, t in texts.items()})
    assert actions(report(root, A)) == {NAME: "update"}
    report(root, A, "--check")


@pytest.mark.parametrize("taken", [NAME, NAME.replace("a", "A", 1)])
def test_someone_elses_file_keeps_its_name(root, taken):
    put(root, {f"{OUT}/{taken}": "theirs"})
    assert f"renamed: {NAME} is taken" in migrate(root, A, "--force").stdout
    assert read(root, f"{OUT}/{taken}") == "theirs"
    (root / OUT / taken).unlink()
    assert report(root, A, "--check")["tests"][0]["output"] == f"{OUT}/a.migrated.integration.test.ts"


def test_output_that_its_spec_no_longer_yields_is_deleted(root):
    report(root, A)
    put(root, {f"{OUT}/__snapshots__/{NAME}.snap": "old", A: spec(browser_case("two"))})
    assert actions(report(root, A)) == {NAME: "delete", f"{NAME}.snap": "delete"}
    assert not [path for path in tree(root) if NAME in path]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda root: put(root, {A: "test('broken', async ( => {"}), 2),
        (lambda root: (root / "e2e-tests/helpers/test_helper.ts").unlink(), 2),
        (lambda root: (root / A).unlink(), 0),
        (lambda root: put(root, {A: spec(browser_case("two")), OUTPUT: read(root, OUTPUT) + "// mine\n"}), 0),
    ],
)
def test_output_is_kept_when_in_doubt(root, change, code):
    report(root, A)
    change(root)
    before = tree(root)
    plan = report(root, "e2e-tests", "--force", code=code)
    assert tree(root) == before
    assert plan["errors"] or OUTPUT in " ".join(plan["notices"])


def test_target_alone_deletes_no_file_of_the_other_target(root):
    step = 'await expect(po.page.getByTestId("messages-list")).toHaveClass("list");'
    put(
        root,
        {A: spec(node_case("one"), case("dom", step), head='import { expect } from "@playwright/test";\n')},
    )
    assert [test["target"] for test in report(root, A)["tests"]] == ["node", "dom"]
    report(root, A, "--target", "node", "--check")
    assert actions(report(root, A, "--target", "dom"))[NAME] == "delete"


def test_shards_and_subsets_give_what_one_run_gives(root, tmp_path):
    nested = spec(node_case("one")).replace("./helpers", "../helpers")
    namesakes = {"e2e-tests/x/a.spec.ts": nested, "e2e-tests/y/a.spec.ts": nested}
    commit(
        root, {**namesakes, "e2e-tests/a.spec.js": spec(node_case("js")), "e2e-tests/bad.spec.ts": "test((;"}
    )
    whole = report(root, "e2e-tests", "absent", "--dry-run", code=2)
    assert len({test["output"] for test in whole["tests"] if test["output"]}) == 4
    for part in (1, 2, 3, 4, 5, 6):
        shard = report(root, "e2e-tests", "absent", "--dry-run", "--shard", f"{part}/6", code=2)
        put(tmp_path, {f"{part}.json": json.dumps(shard)})
    assert report(tmp_path, "report", *sorted(tmp_path.glob("*.json")), code=2) == whole


def test_a_protected_output_folder_is_refused_even_with_force(root):
    put(root, {"migrate.toml": 'output_dir = "testing/fake-llm-server/out"\n' + read(root, "migrate.toml")})
    assert actions(report(root, A, "--force", code=2)) == {NAME: "refused"}
    assert not (root / "testing/fake-llm-server/out").exists()


def test_strict_fails_on_a_blocked_test_only(root):
    report(root, A, "--strict")
    put(root, {A: spec(case("one", 'await po.sendPrompt("tc=absent");', "await po.snapshotMessages();"))})
    assert report(root, A, "--strict", code=1)["tests"][0]["status"] == "blocked"
    report(root, A)


def test_a_verification_that_changes_the_harness_counts_for_nothing(root, monkeypatch):
    def meddle(project, plan, *_):
        put(root, {"src/testing/server_dump.ts": "changed"})
        return all_verified(project, plan)

    monkeypatch.setattr("migrator.codemod.pipeline.migrate.verify", meddle)
    verdict = report(root, A, "--verify", code=1)["tests"][0]["verify"]
    assert verdict["state"] == "failed"
    assert "src/testing/server_dump.ts was changed" in verdict["message"]


@pytest.mark.parametrize(
    "arguments",
    [[], [A, "--shard", "3/2"], [A, "--shard", "0/2"], [A, "--jobs", "0"], [A, "--verify", "--dry-run"]],
)
def test_bad_usage(tmp_path, arguments):
    result = migrate(put(tmp_path, {"migrate.toml": 'profile = "harness"'}), *arguments)
    assert (result.exit_code, "Usage:" in result.stderr) == (2, True)


def test_output_is_utf8_in_a_c_locale_and_has_no_colour_in_a_pipe(root):
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = migrate_process(root, A, "--dry-run", env=locale)
    assert result.stdout == migrate(root, A, "--dry-run").stdout_bytes
    assert "één".encode() in result.stdout
    assert b"\x1b" not in result.stderr


def test_a_closed_pipe_is_quiet(root):
    reader, writer = os.pipe()
    os.close(reader)
    result = migrate_process(root, A, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_an_internal_fault_shows_no_traceback(root):
    result = migrate_process(
        root, A, before="import migrator.codemod.planning as p; p.plan = None", env={"MIGRATE_DEBUG": ""}
    )
    assert result.returncode == 2
    assert result.stderr.startswith(b"Error: a bug in migrate itself (TypeError")
    assert b"Traceback (most recent call last)" not in result.stderr


def test_version_and_completion(tmp_path):
    def complete(words):
        env = {"_MIGRATE_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        return migrate_process(tmp_path, env=env).stdout.decode().split()

    assert migrate(tmp_path, "--version").stdout == f"migrate {version('playwright-migrate')}\n"
    assert complete("migrate gu") == ["plain,guard"]
    assert complete("migrate guard --st") == ["plain,--staged"]
    assert complete("migrate a.ts --target n") == ["plain,node"]
