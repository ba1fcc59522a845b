import pytest
from workflow_support import put, repository

from migrator.codemod.output.stamp import Stamp, stamped
from migrator.codemod.reader.spec_paths import find_specs
from migrator.errors import InputError
from migrator.project.root import open_project

SPECS = ["e2e/a.spec.ts", "e2e/b c/é.spec.tsx", "e2e/b.test.js", "e2e/c.spec.mjs", "e2e/d.spec.cjs"]


def web(config="{ testDir: './e2e' }"):
    files = {
        **dict.fromkeys([*SPECS, "e2e/helper.ts", "src/unit.test.ts", "e2e/node_modules/p/a.spec.ts"], ""),
        "e2e/ours.test.ts": stamped("", Stamp(spec="e2e/a.spec.ts")),
        "package.json": "{}",
        "playwright.config.ts": f"export default {config};",
    }
    return {f"apps/web/{path}": text for path, text in files.items()}


@pytest.fixture
def top(tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path, {**web(), "package.json": "{}"}))
    return tmp_path


def found(*paths, root=None):
    return find_specs(open_project(paths, root), paths)


@pytest.mark.parametrize("path", [".", "apps", "apps/web", "apps/web/e2e/", "apps/web/**/*", "apps/*/e2e"])
def test_a_folder_or_glob_gives_what_playwright_runs(top, path):
    assert open_project([path]).root == top / "apps/web"
    assert (found(path).specs, found(path).errors) == (tuple(SPECS), ())


def test_any_working_directory(top, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(top / "apps/web/src")
    assert found("../e2e/a.spec.ts", "../e2e/{a,c}.spec.*").specs == (SPECS[0], SPECS[3])
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert found(top / "apps/web/e2e").specs == tuple(SPECS)
    assert found("e2e", root=top / "apps/web").specs == tuple(SPECS)


def test_a_named_file_is_taken_whatever_its_name(top):
    put(top, {"apps/web/e2e/[id].ts": ""})
    assert found("apps/web/e2e/[id].ts").specs == ("e2e/[id].ts",)


@pytest.mark.parametrize(
    ("config", "specs"),
    [
        ("{ testDir: 'e2e', testMatch: '*.@(spec|e2e).{ts,mjs}' }", [SPECS[0], SPECS[3]]),
        ("{ testDir: 'e2e', testIgnore: [/\\.[cm]js$/, '**/b c/**'] }", [SPECS[0], SPECS[2]]),
        (
            "{ projects: [{testDir: 'src', testMatch: '*.ts'}, {testDir: 'e2e', testMatch: /a\\.spec/}] }",
            [SPECS[0], "src/unit.test.ts"],
        ),
        ("{ testDir: 'e2e', testMatch: process.env.MATCH }", SPECS),
        ("{}", SPECS[:4]),
    ],
)
def test_the_playwright_config_decides(top, config, specs):
    put(top, {**web(config), "apps/web/.gitignore": "*.cjs\nunit.*\n"})
    (top / "apps/web/e2e/d.spec.cjs").rename(top / "d")
    (top / "apps/web/src/unit.test.ts").rename(top / "unit")
    repository(top, {})
    put(top, web(config))
    assert list(found("apps/web").specs) == specs


def test_bad_paths_do_not_stop_the_batch(top):
    e2e = put(top, {"apps/web/notes.md": "", "other/x.spec.ts": ""}) / "apps/web/e2e"
    (e2e / "loop.spec.ts").symlink_to("loop.spec.ts")
    (e2e / "circle").symlink_to(".")
    paths = ["e2e", "e2e/**/*.spec.tsx", "e2e/absent.spec.ts", "e2e/*.none", "notes.md", "e2e/ours.test.ts"]
    result = found(*(f"apps/web/{path}" for path in paths), "other/x.spec.ts")
    assert result.specs == tuple(SPECS)
    assert {error.file: error.message.partition(" at /")[0] for error in result.errors} == {
        "e2e/loop.spec.ts": "cannot be read: Too many levels of symbolic links",
        "e2e/absent.spec.ts": "no such file or folder",
        "e2e/*.none": "no file matches",
        "notes.md": "not a spec: specs are TypeScript or JavaScript files",
        "e2e/ours.test.ts": "not a spec: migrate generated this file",
        "other/x.spec.ts": "outside the project",
    }


def test_a_folder_without_specs_is_said_to_be_so(top):
    put(top, {"apps/web/e2e/fixtures/a.md": ""})
    assert found("apps/web/e2e/fixtures").notices == ("e2e/fixtures contains no Playwright spec.",)


def test_two_projects_need_two_runs_or_one_root(top):
    put(top, {"apps/admin/playwright.config.js": "", "apps/admin/package.json": "{}"})
    with pytest.raises(InputError, match=r"several projects \(apps/admin, apps/web\)"):
        open_project(["apps"])
    put(top, {"migrate.toml": ""})
    assert open_project(["apps/web/e2e"]).root == top
