import shutil
from dataclasses import replace

import pytest
from workflow_support import (
    OUT,
    STAYING_SPEC,
    actions,
    all_verified,
    browser_case,
    case,
    chat_app,
    commit,
    git,
    listed_by_title,
    migrate,
    node_case,
    put,
    read,
    report,
    spec,
    tree,
)

from migrator.codemod.vitest import cached_verdicts
from migrator.model import Verification

A, NAME = "e2e-tests/a.spec.ts", "a.integration.test.ts"
OUTPUT, BASELINES = f"{OUT}/{NAME}", "e2e-tests/snapshots/a.spec.ts_"
SNAPSHOT = f"{OUT}/__snapshots__/{NAME}.snap"
PROJECTED = case("projected", 'await po.sendPrompt("tc=chat1");', "await po.snapshotMessages();")


@pytest.fixture
def migrated(tmp_path, monkeypatch):
    def build(text, baselines=(), files=None, options=()):
        named = {BASELINES + name: "baseline" for name in baselines}
        root = chat_app(tmp_path / "app", {A: text, **STAYING_SPEC, **named, **(files or {})})
        report(root, "e2e-tests", *options)
        return root

    monkeypatch.setattr(cached_verdicts, "current", all_verified)
    monkeypatch.setattr("migrator.codemod.prune.list_check.list_suite", listed_by_title)
    return build


def baselines(root):
    return sorted(path.removeprefix(BASELINES) for path in tree(root) if path.startswith(BASELINES))


def test_removes_verified_tests_and_what_only_they_used(migrated, tmp_path):
    rest = spec(browser_case("two")).replace("\n", "\r\n")
    root = migrated(
        rest + "\r\n" + node_case("one").replace("\n", "\r\n"), ["one-1.txt", "two-1.txt", "stray.txt"]
    )
    commit(root)
    shutil.copytree(root, tmp_path / "other")
    patch = migrate(root, "prune", A, "--dry-run").stdout_bytes
    assert git(root, "status", "--porcelain") == ""
    assert [test["title"] for test in report(root, "prune", A)["tests"]] == ["one"]
    assert (read(root, A), baselines(root)) == (rest, ["stray.txt", "two-1.txt"])
    git(tmp_path / "other", "apply", stdin=patch)
    assert tree(tmp_path / "other") == tree(root)


def test_later_runs_never_drop_a_pruned_test(migrated):
    root = migrated(spec(node_case("one"), browser_case("two")))
    report(root, "prune", A)
    before = tree(root)
    for options in ([], ["--force"], ["--target", "dom"], ["--check"]):
        report(root, "e2e-tests", *options)
        assert tree(root) == before
    put(root, {A: spec(node_case("one", name="new"))})
    assert actions(report(root, A, "--force")) == {
        NAME: "unchanged",
        "a.2.integration.test.ts": "create",
    }
    assert tree(root)[OUTPUT] == before[OUTPUT]


def test_a_spec_left_empty_goes_and_may_still_be_named(migrated):
    root = migrated(spec(node_case("one")), files={"e2e-tests/b.spec.ts": spec(browser_case("two"))})
    assert actions(report(root, "prune", A)) == {"a.spec.ts": "delete", NAME: "update"}
    assert report(root, A, "--check")["notices"] == [f"{A} was pruned: all its tests are migrated."]


def test_projected_tests_wait_in_the_released_file_until_accepted(migrated):
    root = migrated(spec(node_case("one"), PROJECTED, browser_case("two")))
    assert "--accept-projected" in " ".join(report(root, "prune", A)["notices"])
    assert read(root, A) == spec(PROJECTED, browser_case("two"))
    assert report(commit(root), A, "--check")["tests"][0]["output"] == OUTPUT
    assert actions(report(root, "prune", A, "--accept-projected")) == {"a.spec.ts": "update"}
    assert read(root, A) == spec(browser_case("two"))


def test_a_projection_that_the_cookbook_prescribes_is_listed_and_pruned(migrated):
    root = migrated(spec(case("files", 'await po.snapshotAppFiles({ name: "all" });'), browser_case("two")))
    notices = report(root, "prune", A)["notices"]
    assert [each for each in notices if "Dyad's rules" in each and f"({A}:6)" in each]
    assert read(root, A) == spec(browser_case("two"))


def differs(project, plan):
    return replace(plan, tests=tuple(replace(test, verify=Verification("differs", 0)) for test in plan.tests))


@pytest.mark.parametrize(
    ("change", "current", "reason"),
    [
        (commit, cached_verdicts.current, "no current verification"),
        (commit, differs, "ended as differs"),
        (lambda root: (root / OUTPUT).unlink(), all_verified, "not migrated yet"),
        (lambda root: put(root, {OUTPUT: "// mine\n" + read(root, OUTPUT)}), all_verified, "was edited"),
        (lambda root: commit(root, {A: spec(node_case("one", name="x"))}), all_verified, "out of date"),
        (lambda root: put(root, {f"{OUT}/.gitignore": NAME}), all_verified, "git ignores"),
        (lambda root: put(root, {".gitignore": "*.snap", SNAPSHOT: ""}), all_verified, f"ignores {SNAPSHOT}"),
    ],
)
def test_a_test_stays_unless_its_proof_holds(migrated, monkeypatch, change, current, reason):
    root = migrated(spec(node_case("one")))
    monkeypatch.setattr(cached_verdicts, "current", current)
    change(root)
    before = tree(root)
    assert reason in " ".join(report(root, "prune", A)["notices"])
    assert tree(root) == before


@pytest.mark.parametrize(
    "how", [["status"], ["add", A], ["update-index", "--assume-unchanged", A], ["rm", "-f", "--cached", A]]
)
def test_refuses_a_spec_with_uncommitted_changes(migrated, how):
    root = migrated(spec(node_case("one")), ["one-1.txt"])
    git(put(root, {A: read(root, A) + "const inProgress = 1;\n"}), *how)
    before = tree(root)
    assert actions(report(root, "prune", A, code=2)) == {"a.spec.ts": "refused"}
    assert tree(root) == before


def test_needs_git(migrated):
    root = migrated(spec(node_case("one")))
    shutil.rmtree(root / ".git")
    assert "not in a git repository" in migrate(root, "prune", A).stderr


@pytest.mark.parametrize(
    ("other", "kept"),
    [
        (browser_case("two"), []),
        (browser_case("two", "await po.snapshotAppFiles({ name: 'shared' });"), ["shared.txt"]),
        (browser_case("two", "await po.snapshotAppFiles({ name: `${process.env.X}` });"), ["shared.txt"]),
        (browser_case("two", "await po.snapshotAppFiles({ other: f(), name });"), ["shared.txt"]),
        (browser_case("two", "// await po.snapshotAppFiles({ name: 'shared' + x });"), []),
        (browser_case("One!"), ["one-1.txt"]),
        (
            PROJECTED.replace("});\n", "});\n", 1).removesuffix("});\n")
            + 'await po.snapshotAppFiles({ name: "shared" });});\n',
            ["shared.txt"],
        ),
    ],
)
def test_a_baseline_that_another_test_may_read_stays(migrated, other, kept):
    root = migrated(
        spec(node_case("one"), node_case("named", "shared.txt"), other), ["one-1.txt", "shared.txt"]
    )
    assert len(report(root, "prune", A)["tests"]) == 2
    assert baselines(root) == kept


def test_dom_tests_keep_their_baselines_and_helpers(migrated):
    root = migrated(spec(node_case("one")), ["one-1.txt"], options=["--target", "dom"])
    changed = actions(report(root, "prune", A))
    assert [name for name, action in changed.items() if action == "delete"] == ["a.spec.ts"]


def test_a_helper_goes_with_its_last_user(migrated):
    names = ["own", "shared", "configured"]
    files = {f"e2e-tests/data/{name}.ts": f'export const {name} = "{name}";\n' for name in (*names, "deep")}
    files["e2e-tests/data/own.ts"] = 'export { deep as own } from "./deep";\n'
    files["src/product.ts"] = 'export const product = "p";\n'
    files["e2e-tests/b.spec.ts"] = spec(browser_case("two"), head='import "./data/shared";\n')
    files[".github/workflows/ci.yml"] = "run: tsx e2e-tests/data/configured.ts\n"
    head = "".join(f'import {{ {name} }} from "./data/{name}";\n' for name in names)
    head += 'import { product } from "../src/product";\n'
    loop = "for (const word of [own + shared + configured + product]) {\n"
    root = migrated(spec(loop + node_case("one") + "}\n", head=head), files=files)
    changed = actions(report(root, "prune", A))
    assert {name for name, action in changed.items() if action == "delete"} == {
        "a.spec.ts",
        "own.ts",
        "deep.ts",
    }


def test_a_spec_that_is_saved_meanwhile_is_left_alone(migrated, monkeypatch):
    root = migrated(spec(node_case("one"), browser_case("two")), ["one-1.txt"])
    monkeypatch.setattr(
        "migrator.codemod.prune.edits._format_specs", lambda *_: put(root, {A: spec(node_case("new"))})
    )
    assert actions(report(root, "prune", A, code=2))["a.spec.ts"] == "refused"
    assert (read(root, A), baselines(root)) == (spec(node_case("new")), ["one-1.txt"])


@pytest.mark.parametrize(("gap", "expected"), [("", "tidy"), ("  ", "own style")])
def test_a_spec_is_formatted_only_if_it_was_before(migrated, monkeypatch, gap, expected):
    def format_files(_, texts):
        return {
            path: text.replace(";  \n", ";\n") + ("" if '"one"' in text else "// tidy\n")
            for path, text in texts.items()
        }

    root = migrated(spec(node_case("one"), browser_case("two", f"await po.page.pdf();{gap}")))
    monkeypatch.setattr("migrator.codemod.prune.edits.format_files", format_files)
    report(root, "prune", A)
    assert ("tidy" if read(root, A).endswith("// tidy\n") else "own style") == expected


def test_a_stamp_with_an_unknown_field_is_still_ours_and_keeps_it(migrated):
    root = migrated(spec(node_case("one")))
    commit(root, {OUTPUT: read(root, OUTPUT).replace('migrate:1 {"', 'migrate:1 {"later":[{"a":1}],"')})
    assert actions(report(root, A, "--check")) == {NAME: "unchanged"}
    assert actions(report(root, "prune", A))[NAME] == "update"
    assert '"later":[{"a":1}]' in read(root, OUTPUT)


@pytest.mark.parametrize("target", ["node", "dom"])
def test_a_new_spec_with_the_old_name_gets_a_numbered_file_of_its_new_tests(migrated, target):
    other = {"e2e-tests/b.spec.ts": spec(browser_case("other"))}
    root = migrated(spec(node_case("one")), files=other, options=["--target", target])
    (first,) = {test["output"] for test in report(root, "prune", A)["tests"]}
    commit(root, {A: spec(node_case("one"), node_case("two"))})
    second = first.replace("/a.", "/a.2.")
    assert [test["output"] for test in report(root, A, "--target", target)["tests"]] == [first, second]
    assert '"two"' in read(root, second)
    assert '"one"' not in read(root, second)
    assert len(report(commit(root), "prune", A)["tests"]) == 2
    commit(root, {A: spec(node_case("two", name="changed"))})
    plan = report(root, A, "--target", target)
    assert [test["output"] for test in plan["tests"]] == [first.replace("/a.", "/a.3.")]
    assert f'{second} has an earlier "two"' in " ".join(plan["notices"])
