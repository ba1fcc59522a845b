import json

import pytest
from workflow_support import HARNESS, commit, git, migrate, put, repository

MOCK = "src/testing/electron_mock.ts"
CONFIG = 'support_dir = "src/testing/migrated"\nprotected = ["kit/"]\n'
FILES = {**HARNESS, "package.json": "{}", "migrate.toml": CONFIG, "kit/a.ts": "kit\n", "src/app.ts": "app\n"}


@pytest.fixture
def root(tmp_path):
    root = repository(tmp_path / "app", FILES)
    git(root, "switch", "--quiet", "--create", "work")
    return root


def guard(folder, *arguments):
    result = migrate(folder, "guard", "--format", "json", *arguments)
    errors = json.loads(result.stdout)["errors"]
    assert result.exit_code == (1 if errors else 0)
    return {error["file"]: error["message"] for error in errors}


def in_every_mode(root):
    found = guard(root)
    git(root, "add", "--all")
    assert guard(root, "--staged").keys() == found.keys()
    commit(root)
    assert guard(root, "--staged").keys() <= found.keys()
    on_branch = guard(root, "--base", "main")
    assert on_branch.keys() == found.keys()
    return on_branch


@pytest.mark.parametrize(
    ("change", "file", "words"),
    [
        (lambda root: put(root, {MOCK: "new"}), MOCK, "edited"),
        (lambda root: (root / MOCK).unlink(), MOCK, "deleted"),
        (lambda root: (root / MOCK).chmod(0o755), MOCK, "100644 to 100755"),
        (lambda root: (root / MOCK).rename(root / "mock.ts"), MOCK, "renamed to mock.ts"),
        (lambda root: (root / "src/app.ts").rename(root / "kit/b.ts"), "kit/b.ts", "renamed from src/app.ts"),
        (
            lambda root: put(root, {"testing/fake-llm-server/é x.ts": "1"}),
            "testing/fake-llm-server/é x.ts",
            "added",
        ),
        (lambda root: put(root, {"src/Testing/Server_Dump.ts": "1"}), "src/Testing/Server_Dump.ts", "added"),
        (lambda root: (root / "door.ts").symlink_to(MOCK), "door.ts", f"a path to the harness file {MOCK}"),
        (lambda root: put(root, {"migrate.toml": "", "kit/a.ts": "new"}), "kit/a.ts", "edited"),
        (lambda root: put(root, {"migrate.toml": f'protected = ["!{MOCK}"]', MOCK: "new"}), MOCK, "edited"),
    ],
)
def test_a_change_to_the_harness_fails(root, change, file, words):
    change(root)
    found = in_every_mode(root)
    assert list(found) == [file]
    assert words in found[file]
    assert "report a gap instead" in found[file]


def test_other_changes_pass(root):
    put(root, {"src/app.ts": "new", "src/testing/other.ts": "", "testing/fake-llm-server-docs/a.md": ""})
    assert in_every_mode(root) == {}


def test_staged_looks_at_the_index_only(root):
    put(root, {MOCK: "new", "src/app.ts": 'import "./testing/server_dump";'})
    assert guard(root, "--staged") == {}
    git(root, "add", "--all")
    put(root, FILES)
    assert guard(root, "--staged").keys() == {MOCK, "src/app.ts"}


def test_what_the_base_did_since_the_fork_is_not_the_branchs(root):
    commit(root, {"src/app.ts": "work", "late/a.ts": "work"})
    git(root, "switch", "--quiet", "main")
    commit(root, {MOCK: "by its owners", "migrate.toml": 'protected = ["late/"]'})
    git(root, "switch", "--quiet", "work")
    assert list(guard(root, "--base", "main")) == ["late/a.ts"]
    git(root, "merge", "--quiet", "--no-commit", "--no-ff", "main")
    assert guard(root, "--staged") == {}


def test_a_project_in_a_subfolder(tmp_path):
    repository(tmp_path, {f"apps/web/{path}": text for path, text in FILES.items()})
    put(tmp_path, {f"apps/web/{MOCK}": "new", "apps/web/kit/a.ts": "new", "kit/a.ts": "another kit"})
    (tmp_path / "apps/web/migrate.toml").unlink()
    git(tmp_path, "add", "--all")
    assert guard(tmp_path / "apps/web/src", "--staged").keys() == {MOCK, "kit/a.ts"}
    assert guard(tmp_path, "--staged").keys() == {f"apps/web/{MOCK}", "apps/web/kit/a.ts"}


def test_named_paths(root, tmp_path):
    (root / "door").symlink_to("src/testing")
    for path in (
        MOCK,
        "src/x/../testing/server_dump.ts",
        MOCK.upper(),
        "door/server_dump.ts",
        "kit/new.ts",
        "testing",
    ):
        assert len(guard(root, path)) == 1, path
    assert guard(root, "src/app.ts", "absent.ts") == {}
    assert list(guard(root / "src", "testing/electron_mock.ts")) == [MOCK]
    assert list(guard(tmp_path, root / MOCK)) == [MOCK]
    assert list(guard(tmp_path, "--root", root, "kit/new.ts")) == ["kit/new.ts"]
    assert list(guard(put(tmp_path / "no-git", FILES), MOCK)) == [MOCK]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/app.ts", 'import { x } from "@/testing/chat_flow_harness";'),
        ("src/app.ts", "export * from './testing/server_dump.js'"),
        ("src/a/b.tsx", 'const x = await import(/* lazy */ "../testing/migrated/support");'),
        ("src/app.cjs", 'require("../testing/fake-llm-server");'),
        ("src/app.ts", 'import "mock";'),
        ("src/App.vue", '<template><p/></template><script setup>import "../kit/a";</script>'),
    ],
)
def test_product_code_may_not_import_the_harness(root, path, text):
    aliases = json.dumps({"compilerOptions": {"paths": {"mock": [MOCK]}}})
    put(root, {path: f"\n{text}\n", "tsconfig.json": aliases})
    assert list(guard(root, path)) == [path]
    assert "product code imports" in in_every_mode(root)[path]
    assert f"{path}:2:" in migrate(root, "guard").stdout


def test_tests_and_comments_may_name_the_harness(root):
    line = 'import "@/testing/chat_flow_harness";\n'
    tests = [
        "src/a.test.ts",
        "src/__tests__/helper.ts",
        "src/testing/migrated/s.ts",
        "e2e-tests/helpers/h.ts",
    ]
    put(root, {**dict.fromkeys(tests, line), "src/app.ts": f"// {line}const text = `{line}`;"})
    assert in_every_mode(root) == {}


def test_what_cannot_be_checked_is_an_error(root, tmp_path):
    commit(root, {MOCK: "new"})
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", root.as_uri(), "shallow")
    unrelated = git(root, "commit-tree", "-m", "Other", "HEAD^{tree}").strip()
    cases = [
        (tmp_path / "shallow", ["--base", "origin/main"], "shallow clone"),
        (root, ["--base", "nowhere"], "not a branch"),
        (root, ["--base", ""], "not a branch"),
        (root, ["--base=--all"], "not a branch"),
        (root, ["--base", unrelated], "no common ancestor"),
        (root, ["--base", "main", "--staged"], "only one"),
        (put(tmp_path / "no-git", FILES), ["--staged"], "not in a git repository"),
    ]
    for folder, arguments, words in cases:
        result = migrate(folder, "guard", *arguments)
        assert (result.exit_code, words in result.stderr) == (2, True), result.output


def test_before_the_first_commit(tmp_path):
    git(put(tmp_path, {MOCK: "new", "a.ts": ""}), "init", "--quiet")
    git(tmp_path, "add", "--all")
    assert list(guard(tmp_path, "--staged")) == [MOCK]


@pytest.mark.parametrize(("hashing", "zeros"), [("sha1", "0" * 40), ("sha256", "0" * 64)])
@pytest.mark.parametrize("trunk", ["main", "stable"])
def test_a_first_push_is_compared_with_where_the_branch_began(tmp_path, hashing, zeros, trunk):
    git(tmp_path, "init", "--quiet", f"--initial-branch={trunk}", f"--object-format={hashing}")
    root = commit(tmp_path, FILES)
    assert guard(root, "--base", zeros) == {}
    commit(root, {"kit/a.ts": "by its owners"})
    git(root, "update-ref", f"refs/remotes/origin/{trunk}", "HEAD")
    assert [*guard(root, "--base", zeros)] == ["kit/a.ts"]

    git(root, "switch", "--quiet", "--create", "topic/work")
    git(root, "branch", "--delete", trunk)
    commit(root, {"src/app.ts": "new"})
    assert guard(root, "--base", zeros) == {}
    commit(commit(root, {MOCK: "new"}), {"src/app.ts": "newer"})
    for name in ("topic/work", "pushed-with-it"):
        git(root, "update-ref", f"refs/remotes/origin/{name}", "HEAD")
    assert [*guard(root, "--base", zeros)] == [MOCK]
    git(root, "switch", "--quiet", "--detach")
    assert [*guard(root, "--base", zeros)] == [MOCK]
