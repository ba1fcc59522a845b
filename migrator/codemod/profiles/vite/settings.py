"""The generated module that tells the glue about this project. runtime/src/spa/settings.ts has its type."""

import json
import posixpath
import re
from pathlib import PurePosixPath

from migrator.codemod.imports.tsconfig import TSCONFIG_NAMES, read_tsconfig
from migrator.codemod.mapping.context import Context
from migrator.codemod.profiles.vite.app import SETTINGS_MODULE, ViteApp
from migrator.model import OutputFile
from migrator.project.config import CONFIG_NAME
from migrator.project.packages import dependencies
from migrator.project.paths import files_under, relative

# Neither .test nor .spec, which the project's other runners would pick up.
TEST_SUFFIX = ".migrated"


def _aliases(context: Context) -> list[dict[str, object]]:
    """The path aliases of the root, of the test folder, and of each tsconfig below that."""
    root, test_dir = context.project.root, context.playwright.test_dir
    configs = (
        file for file in files_under(root / test_dir) if file.name in ("tsconfig.json", "jsconfig.json")
    )
    folders = {"", test_dir, *(posixpath.dirname(relative(root, file) or "") for file in configs)}
    scopes: list[dict[str, object]] = []
    for folder in sorted(folders):
        paths: dict[str, list[str]] = {}
        for pattern, targets in context.reader.loader.resolver.aliases(folder):
            paths[pattern] = list(dict.fromkeys([*paths.get(pattern, ()), *targets]))
        if paths:
            scopes.append({"folder": folder, "paths": paths})
    return scopes


def _assigns_fields(context: Context) -> bool:
    """By the tsconfig that is nearest to the tests."""
    folder = PurePosixPath(context.playwright.test_dir)
    names = (str(at / name) for at in (folder, *folder.parents) for name in TSCONFIG_NAMES)
    nearest = next(filter(context.project.has, names), None)
    return nearest is not None and read_tsconfig(context.project, nearest).assigns_fields


def settings_file(context: Context, profile: ViteApp) -> OutputFile:
    spa = context.project.config.pages
    folder = re.sub(r"([*?()\[\]{}!])", r"\\\1", profile.output_dir)
    projects = profile.playwright_projects
    values = {
        "include": [f"{folder}/*{TEST_SUFFIX}.*"],
        "supportDir": profile.support_dir,
        "environment": profile.environment,
        "hasIndexedDB": "fake-indexeddb" in dependencies(context.project.root),
        "appFolder": profile.app_folder,
        "viteConfig": profile.vite_config,
        "mode": spa.mode or "development",
        "env": dict(spa.env),
        "serverPlugins": spa.server_plugins,
        "playwrightConfig": context.playwright.path,
        "playwrightProject": next(iter(projects), ""),
        **({"playwrightProjects": projects} if len(projects) > 1 else {}),
        "takesAllProjects": not spa.playwright_project,
        "baseURL": spa.base_url,
        "backends": spa.backends,
        "aliases": _aliases(context),
        **({"assignsFields": True} if _assigns_fields(context) else {}),
        **profile.own_settings(),
    }
    content = (
        f"// From {CONFIG_NAME} and the project's own configuration. Change those, and run migrate again.\n"
        'import type { Settings } from "./spa/vitest.ts";\n\n'
        f"export const settings: Settings = {json.dumps(values, indent=2)};\n"
    )
    return OutputFile(f"{profile.support_dir}/{SETTINGS_MODULE}.ts", content)
