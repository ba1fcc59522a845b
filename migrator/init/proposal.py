"""The files that `migrate init` writes, and what it leaves for the user to do."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from migrator.errors import InputError
from migrator.init.config_text import config_text
from migrator.init.survey import Survey, survey
from migrator.model import OutputFile, Plan
from migrator.profiles.spa import SETTINGS_MODULE, VITEST_CONFIGS, SpaProfile
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, parse_config
from migrator.project.packages import package_manager
from migrator.reader.modules import read_json
from migrator.syntax.literals import literal

# The versions that the glue is tested with, where the newest would not do on every supported Node.
_RANGES = {"@mswjs/interceptors": "0.41", "jsdom": "26", "vitest": "4"}
_USES_INDEXED_DB = re.compile(r"dexie|idb|idb-keyval|localforage|pouchdb.*|rxdb")
_EXEC = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}


def _vitest_config(profile: SpaProfile, found: Survey) -> OutputFile:
    support = f"./{profile.support_dir}"
    content = f"""\
// Runs the migrated tests, apart from the project's other tests. `migrate` writes the two imports.
import {{ settings }} from {literal(f"{support}/{SETTINGS_MODULE}")};
import {{ migratedTests }} from {literal(f"{support}/spa/vitest")};

export default migratedTests(settings, import.meta.url);
"""
    path = VITEST_CONFIGS[0 if found.is_es_module else 1]
    return OutputFile(profile.vitest_config if profile.project.has(profile.vitest_config) else path, content)


def _is_before(versions: str, major: int) -> bool:
    number = re.match(r"[\^~]?(\d+)", versions)
    return number is not None and int(number[1]) < major


def _to_install(profile: SpaProfile, found: Survey) -> list[str]:
    have = dict(found.dependencies)
    if _is_before(have.get("vitest", ""), 3):
        del have["vitest"]
    # vitest 4 needs Vite 6.
    ranges = _RANGES | ({"vitest": "3"} if _is_before(have.get("vite", ""), 6) else {})
    wanted = ["vitest", *profile.dev_dependencies()]
    if any(map(_USES_INDEXED_DB.fullmatch, have)):
        wanted.append("fake-indexeddb")
    return [f"{name}@{ranges[name]}" if name in ranges else name for name in wanted if name not in have]


def _checks_every_file(project: Project) -> bool:
    config = read_json(project, "tsconfig.json") if project.has("tsconfig.json") else None
    if not isinstance(config, dict):
        return False
    include = config.get("include", [] if "files" in config else ["."])
    return isinstance(include, list) and any(re.fullmatch(r"\.|(\./)?\*\*.*", str(each)) for each in include)


def _spa_steps(profile: SpaProfile, found: Survey, vitest_config: str) -> Iterator[str]:
    manager = package_manager(profile.project)
    if others := found.vite_configs[1:]:
        yield f"Check `vite_config` in {CONFIG_NAME}: the project also has {', '.join(others)}"
    if packages := _to_install(profile, found):
        yield f"Add the dev dependencies: {manager} add -D {' '.join(packages)}"
    if _checks_every_file(profile.project):
        yield f"tsconfig.json takes in every file: add {profile.output_dir} and {vitest_config} to `exclude`"
    yield f"Migrate: migrate {_test_dir(found)} --verify"
    yield f"Run the migrated tests: {_EXEC[manager]} vitest run --config {vitest_config}"


def _test_dir(found: Survey) -> str:
    return shlex.quote(posixpath.normpath(found.playwright.test_dir))


def propose(project: Project) -> Plan:
    """A file that exists is `unchanged`. The notices are the next steps, in order."""
    found = survey(project)
    if not project.has("package.json") and not found.playwright.path:
        raise InputError(
            f"{project.root} has no package.json; run this in the project, or name it with --root"
        )
    files = [OutputFile(CONFIG_NAME, config_text(found))]
    if found.profile == "spa":
        config = project.config if project.has(CONFIG_NAME) else parse_config(files[0].content)
        profile = SpaProfile(replace(project, config=config))
        files.append(_vitest_config(profile, found))
        steps = list(_spa_steps(profile, found, files[1].path))
        if config.profile != "spa":
            steps.insert(0, f'Add `profile = "spa"` at the top of {CONFIG_NAME}')
    elif found.profile:
        steps = ["Check the set-up: migrate doctor", f"Migrate: migrate {_test_dir(found)} --verify"]
    else:
        steps = [f"See what a harness must offer: migrate gaps {_test_dir(found)}"]

    def kept(file: OutputFile) -> OutputFile:
        is_there = project.has(file.path) or (project.root / file.path).is_symlink()
        return replace(file, content="", action="unchanged", note="already there") if is_there else file

    return Plan(files=tuple(map(kept, files)), notices=tuple(steps))
