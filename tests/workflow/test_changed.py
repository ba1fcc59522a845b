"""`--changed REF`"""

import pytest
from workflow_support import commit, git, migrate, put, report, repository


def spec(head=""):
    return f'import {{ test }} from "@playwright/test";\n{head}\ntest("works", async () => {{}});\n'


FILES = {
    "README.md": "",
    "app/package.json": "{}",
    "app/migrate.toml": 'profile = "harness"',
    "app/playwright.config.ts": """export default {
        testDir: "e2e",
        globalSetup: "./e2e/seed.ts",
        projects: [
            { name: "main", dependencies: ["login"], testIgnore: "login.spec.ts" },
            { name: "login", testMatch: "login.spec.ts" },
        ],
    };""",
    "app/src/main.ts": 'import "@tests/e2e/mocks";',
    "app/src/shared.ts": "",
    "app/e2e/a.spec.ts": spec('import "./pages"; import "../src/shared"; import "./seed"; import "./mocks";'),
    "app/e2e/b.spec.ts": spec('import "./pages/cart";'),
    "app/e2e/c.spec.ts": spec(),
    "app/e2e/c.spec.ts-snapshots/x.txt": "",
    "app/e2e/login.spec.ts": spec(),
    "app/e2e/pages/index.ts": 'export * from "./cart.js";',
    **dict.fromkeys(
        [f"app/e2e/{name}" for name in ("pages/cart.ts", "seed.ts", "mocks.ts", "unused.ts", "data.json")], ""
    ),
}
ALL = "a b c login"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return repository(tmp_path_factory.mktemp("changed"), FILES)


@pytest.fixture
def top(made):
    git(made, "checkout", "--quiet", "--detach", "main")
    yield made
    git(made, "reset", "--quiet", "--hard")
    git(made, "clean", "--quiet", "-fd")


def taken(top, *more):
    tests = report(top / "app", "e2e", "--dry-run", "--changed", "main", *more)["tests"]
    return " ".join(test["spec"].removeprefix("e2e/").removesuffix(".spec.ts") for test in tests)


@pytest.mark.parametrize(
    ("path", "reached"),
    [
        ("README.md", ""),
        ("app/e2e/c.spec.ts", "c"),
        ("app/e2e/c.spec.ts-snapshots/x.txt", "c"),
        ("app/e2e/pages/index.ts", "a"),
        ("app/e2e/pages/cart.ts", "a b"),
        *((f"app/e2e/{name}", ALL) for name in ("seed.ts", "mocks.ts", "unused.ts", "data.json")),
        ("app/e2e/login.spec.ts", ALL),
        ("app/src/shared.ts", ALL),
        ("packages/ui/button.ts", ALL),
    ],
)
def test_a_change_reaches(top, path, reached):
    commit(top, {path: FILES.get(path, "") + "\n// Changed.\n"})
    assert taken(top) == reached


@pytest.mark.parametrize(
    ("load", "reached"),
    [
        ("import(`./pages/${name}.ts`)", "a c"),
        ("page.addScriptTag({ path: `e2e/${name}.js` })", "a c"),
        ('page.addInitScript({ path: "e2e/" + name })', "a c"),
        ("page.addInitScript({ path })", "a c"),
        ('page.setInputFiles("input", name)', "a c"),
        ("{ page.options.path = name; }", "a c"),
        ('require("node:child_process").execSync(`node e2e/${name}.js`)', "a c"),
        ('require("module").createRequire(path)(name)', "a c"),
        ('page.addInitScript({ path: "other.js" })', "a"),
    ],
)
def test_a_computed_path_may_load_any_helper(top, load, reached):
    commit(top, {"app/e2e/c.spec.ts": spec(f"const load = (page, name, path) => {load};")})
    put(top, {"app/e2e/pages/index.ts": "// Changed."})
    assert taken(top, "--changed", "HEAD") == reached


@pytest.mark.parametrize(("link", "target"), [("other.ts", "pages/cart.ts"), ("linked", "pages")])
def test_a_file_that_a_link_leads_to_reaches_all(top, link, target):
    (top / "app/e2e" / link).symlink_to(target)
    commit(top, {})
    put(top, {"app/e2e/pages/cart.ts": "// Changed."})
    assert taken(top, "--changed", "HEAD") == ALL


def test_a_readme_that_code_names_is_data(top):
    commit(top, {"app/e2e/c.spec.ts": spec('const upload = "../README.md";')})
    put(top, {"README.md": "Changed."})
    assert taken(top, "--changed", "HEAD") == ALL


def test_uncommitted_work_counts_and_shards_split_what_is_left(top):
    put(top, {"app/e2e/c.spec.ts": spec("// Changed."), "app/e2e/new.spec.ts": spec(), "app/report.json": ""})
    assert (taken(top), taken(top, "--shard", "2/2")) == ("c new", "new")
    (top / "app/e2e/data.json").unlink()
    assert taken(top) == f"{ALL} new"


@pytest.mark.parametrize("ref", ["nowhere", "", "--output=x", "main..HEAD"])
def test_an_unknown_ref_is_an_error_not_an_empty_run(top, ref):
    result = migrate(top / "app", "e2e", "--check", f"--changed={ref}")
    assert result.exit_code == 2 and "is not a commit" in result.stderr


def test_a_first_push_takes_every_spec(top):
    assert taken(top, "--changed", "0" * 40) == ALL
