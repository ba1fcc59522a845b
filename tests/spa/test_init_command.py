import json

import pytest
from click.testing import CliRunner

from migrator.cli import main
from migrator.project.config import load_config

VITE = {"vite.config.ts": "export default {}", "index.html": ""}


def project(root, manifest=None, files=VITE):
    manifest = {"type": "module", "devDependencies": {"vite": "^7.0.0"}} | (manifest or {})
    for name, text in {"package.json": json.dumps(manifest), **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def init(root, *args, code=0):
    result = CliRunner().invoke(main, ["init", "--root", str(root), *args])
    assert result.exit_code == code, result.output
    return result


def with_server(server):
    return VITE | {"playwright.config.ts": f"export default {{ testDir: './e2e', webServer: {server} }}"}


def test_writes_both_files_and_names_the_next_steps(tmp_path):
    output = init(project(tmp_path, files=with_server("{ command: 'vite' }"))).output
    assert load_config(tmp_path).profile == "spa"
    assert "migrated-tests/support/spa/vitest" in (tmp_path / "vitest.migrated.config.ts").read_text()
    assert "vitest@4, @playwright/test@1, happy-dom@20: migrate init --install" in output
    assert "migrate e2e --verify" in output


def test_a_dry_run_prints_a_diff_and_writes_nothing(tmp_path):
    before = sorted(project(tmp_path).iterdir())
    assert '+profile = "spa"' in init(tmp_path, "--dry-run").stdout
    files = json.loads(init(tmp_path, "--dry-run", "--format", "json").stdout)["files"]
    assert [file["path"] for file in files] == [
        "migrate.toml",
        "playwright.migrated.config.ts",
        "vitest.migrated.config.ts",
    ]
    assert sorted(tmp_path.iterdir()) == before


def test_overwrites_nothing_and_follows_the_config_that_is_there(tmp_path):
    own = 'profile = "spa"\noutput_dir = "fast"\n'
    assert "Kept your migrate.toml" in init(project(tmp_path, files=VITE | {"migrate.toml": own})).output
    setup = tmp_path / "vitest.migrated.config.ts"
    assert "./fast/support/" in setup.read_text()
    setup.write_text("// mine")
    init(tmp_path)
    assert ((tmp_path / "migrate.toml").read_text(), setup.read_text()) == (own, "// mine")


@pytest.mark.parametrize(
    ("manifest", "files", "words"),
    [
        ({}, {"pnpm-lock.yaml": ""}, "pnpm exec vitest run"),
        ({"devDependencies": {"vite": "^5.4.0"}}, {}, "runtime, vitest@3,"),
        ({"devDependencies": {"vite": "^4.5.0"}}, {}, "the project has ^4.5.0"),
        (
            {"devDependencies": {"vite": "7", "vitest": "3", "playwright": "1", "happy-dom": "20"}},
            {},
            "runtime: ",
        ),
        ({"dependencies": {"dexie": "4"}}, {}, " fake-indexeddb"),
        ({"type": "commonjs"}, {}, "--config vitest.migrated.config.mts"),
        ({}, {"tsconfig.json": "{ // all\n}"}, "to `exclude`"),
    ],
)
def test_the_steps_fit_the_project(tmp_path, manifest, files, words):
    assert words in init(project(tmp_path, manifest, VITE | files)).output


@pytest.mark.parametrize(
    ("server", "mode", "env"),
    [
        ("{ command: 'npm run dev' }", "development", {}),
        ("{ command: 'npm run build && npm run preview' }", "production", {}),
        ("{ command: process.env.CI ? 'pnpm preview' : 'pnpm dev' }", "development", {}),
        ("{ command: 'yarn dev -- --mode=e2e' }", "e2e", {}),
        ("{ command: 'vite build -m e2e && vite preview' }", "e2e", {"NODE_ENV": "production"}),
        ("""{ command: `VITE_A='"é" \\\\ b' npm run loop` }""", "development", {"VITE_A": '"é" \\ b'}),
    ],
)
def test_the_mode_and_variables_are_the_web_servers(tmp_path, server, mode, env):
    scripts = {"dev": "vite", "build": "tsc && vite build", "preview": "vite preview"}
    init(project(tmp_path, {"scripts": scripts | {"loop": "npm run loop; vite"}}, with_server(server)))
    spa = load_config(tmp_path).spa
    assert (spa.mode, spa.env, spa.backends) == (mode, env, ())


@pytest.mark.parametrize(
    "server",
    [
        "[{ command: 'node api.js', port: 8080 }, { command: 'vite' }]",
        "{ command: 'vite' }, globalSetup: './up'",
    ],
)
def test_an_app_for_which_playwright_starts_more_than_vite_is_web(tmp_path, server):
    init(project(tmp_path, files=with_server(server)))
    assert load_config(tmp_path).profile == "web"


def test_a_workspace_member_gets_the_back_ends_that_its_variables_name(tmp_path, monkeypatch):
    env = '\ufeffAPI="http://localhost:8000/v1"\r\n# OLD=http://localhost:1\r\nOWN=http://localhost:3000\r\n'
    env += "export LIVE=ws://127.0.0.1:81\nFAR=http://localhost.example.com\n"
    files = with_server("{ command: 'vite', port: 3000 }") | {".env": env}
    project(tmp_path / "front end", files=files)
    monkeypatch.chdir(project(tmp_path, {"workspaces": ["front end"]}, {"bun.lock": ""}))
    output = CliRunner().invoke(main, ["init"]).output
    assert "cd 'front end'" in output and "bunx vitest" in output
    assert load_config(tmp_path / "front end").spa.backends == (
        "http://localhost:8000",
        "http://127.0.0.1:81",
    )


def test_finds_an_app_in_a_subfolder(tmp_path):
    init(project(tmp_path, files={f"apps/web/{name}": text for name, text in VITE.items()}))
    assert load_config(tmp_path).spa.vite_config == "apps/web/vite.config.ts"


@pytest.mark.parametrize(
    ("manifest", "files"), [({"devDependencies": {}}, {}), ({"dependencies": {"@sveltejs/kit": "2"}}, VITE)]
)
def test_an_app_with_no_known_server_gets_no_vitest_set_up(tmp_path, manifest, files):
    assert "migrate gaps" in init(project(tmp_path, manifest, files)).output
    assert load_config(tmp_path).profile == ""
    assert not list(tmp_path.glob("vitest*"))


@pytest.mark.parametrize(
    ("manifest", "words"),
    [(None, "no package.json"), ("{\n,", "package.json:2"), ("[]", "must be an object")],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, manifest, words):
    if manifest:
        (tmp_path / "package.json").write_text(manifest)
    assert words in init(tmp_path, code=2).output
    assert not (tmp_path / "migrate.toml").exists()
