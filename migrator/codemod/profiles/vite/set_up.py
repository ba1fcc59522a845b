"""The files that `migrate init` writes, and what it leaves for the user to do."""

import json
import re
from collections.abc import Iterator

from migrator.codemod.imports.tsconfig import read_tsconfig
from migrator.codemod.profiles.vite.app import SETTINGS_MODULE, VITE_CONFIGS, VITEST_CONFIGS, ViteApp
from migrator.codemod.profiles.vite.survey import Survey
from migrator.codemod.syntax.literals import literal
from migrator.model import OutputFile
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME
from migrator.project.packages import package_manager

_EXEC = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
BROWSER_CONFIG = "playwright.migrated.config.ts"


def vitest_config(profile: ViteApp, found: Survey) -> OutputFile:
    support = f"./{profile.support_dir}"
    content = f"""\
// Runs the migrated tests, apart from the project's other tests. `migrate` writes the two imports.
import {{ settings }} from {literal(f"{support}/{SETTINGS_MODULE}.ts")};
import {{ migratedTests }} from {literal(f"{support}/spa/vitest.ts")};

export default migratedTests(settings, import.meta.url);
"""
    path = VITEST_CONFIGS[0 if found.is_es_module else 1]
    return OutputFile(profile.vitest_config if profile.project.has(profile.vitest_config) else path, content)


def playwright_config(profile: ViteApp, found: Survey) -> OutputFile:
    support, own = f"./{profile.support_dir}", found.playwright.path
    first = f"import config from {literal('./' + own.removesuffix('.ts'))};\n" if own else ""
    root = "import.meta.dirname" if found.is_es_module else "__dirname"
    content = f"""\
// Runs the migrated tests in real browsers, with the settings of the project's own Playwright config.
{first}\
import {{ inBrowsers }} from {literal(f"{support}/spa/index")};
import {{ settings }} from {literal(f"{support}/{SETTINGS_MODULE}")};

export default inBrowsers({"config" if own else "{}"}, settings, {root});
"""
    return OutputFile(BROWSER_CONFIG, content)


def _checks_every_file(project: Project) -> bool:
    include = read_tsconfig(project, "tsconfig.json").include if project.has("tsconfig.json") else []
    return include is None or any(re.fullmatch(r"\.|(\./)?\*\*.*", each) for each in include)


def next_steps(profile: ViteApp, found: Survey, test_dir: str) -> Iterator[str]:
    manager, config = package_manager(profile.project.root), vitest_config(profile, found).path
    if profile.vite_config and (others := found.vite_configs[1:]):
        yield f"Check `vite_config` in {CONFIG_NAME}: the project also has {', '.join(others)}"
    if _checks_every_file(profile.project):
        ours = f"{BROWSER_CONFIG}, {profile.output_dir} and {config}"
        yield f"tsconfig.json takes in every file: add {ours} to `exclude`"
    yield f"Migrate: migrate {test_dir} --verify"
    yield f"Run the migrated tests: {_EXEC[manager]} vitest run --config {config}"
    yield f"Run them in real browsers, nightly: {_EXEC[manager]} playwright test --config {BROWSER_CONFIG}"


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for this one character.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def project_lines(found: Survey) -> list[str]:
    names = [project.props.get("name") for project in found.playwright.projects]
    own = [_quoted(name) for name in names if isinstance(name, str) and name not in found.playwright.serving]
    if len(own) < 2:
        return []
    return [
        "# Tests run with the options of each Playwright project that has them, unless you name some.",
        f"# playwright_project = [{', '.join(own)}]",
    ]


def backends_line(found: Survey) -> str:
    listed = ", ".join(map(_quoted, dict.fromkeys(found.backends)))
    return f"backends = [{listed}]" if listed else '# backends = ["http://localhost:3000"]'


def config_lines(profile: ViteApp, found: Survey) -> list[str]:
    launch, mode = found.launch, found.launch.vite_mode
    env = ({"NODE_ENV": "production"} if launch.is_build and mode != "production" else {}) | launch.env
    lines = [
        'profile = "spa"',
        f"output_dir = {_quoted(ViteApp.default_output_dir)}",
        "",
        "[spa]",
        '# The DOM emulator: "happy-dom" or "jsdom".',
        f"environment = {_quoted(profile.environment)}",
        '# The Vite mode that the Playwright tests run against. "production" is faster.',
        f"mode = {_quoted(mode)}",
    ]
    if found.vite_configs and found.vite_configs[0] not in VITE_CONFIGS:
        lines += [f"vite_config = {_quoted(found.vite_configs[0])}"]
    lines += project_lines(found)
    variables = ", ".join(f"{name} = {_quoted(value)}" for name, value in env.items())
    return [
        *lines,
        "# A request that no route answers fails, unless it is for one of these. You start them.",
        backends_line(found),
        "# Variables for the app's build. They win over its .env files.",
        f"env = {{ {variables} }}" if env else '# env = { VITE_API_URL = "http://localhost:3000" }',
    ]
