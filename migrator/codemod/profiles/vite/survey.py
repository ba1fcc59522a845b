"""What kind of project this is, from its package.json and its configs."""

import posixpath
import re
from dataclasses import dataclass

from migrator.codemod.profiles.vite.app import VITE_CONFIGS
from migrator.codemod.profiles.vite.back_ends import in_env_files, loopback_origins
from migrator.codemod.profiles.vite.web_server import Launch, read_launch
from migrator.codemod.reader.playwright_config import PlaywrightConfig, read_playwright_config
from migrator.codemod.reader.specs import Reader
from migrator.project.checkout import Project
from migrator.project.packages import dependencies, manifest
from migrator.project.paths import files_under, relative

# They use Vite, but render on a server: there is no entry that a page could load by itself.
_SERVER_RENDERERS = re.compile(
    r"astro|nuxt|vike|laravel-vite-plugin|vite-plugin-ruby|@sveltejs/kit|@solidjs/start"
    r"|@(remix-run|react-router)/dev|@tanstack/\w+-start"
)


@dataclass(frozen=True)
class Survey:
    is_spa: bool
    playwright: PlaywrightConfig
    launch: Launch
    is_es_module: bool
    # Every Vite config that could be the app's; the first is taken.
    vite_configs: list[str]
    # The other servers on this machine that the app's variables name.
    backends: list[str]


def _vite_configs(project: Project, launch: Launch) -> list[str]:
    named = [
        name for name in [relative(project.root, project.root / launch.vite_config)] if launch.vite_config
    ]
    if at_root := [name for name in (*named, *VITE_CONFIGS) if name and project.has(name)]:
        return at_root[:1]
    files = (file for file in files_under(project.root) if file.name in VITE_CONFIGS)
    names = (relative(project.root, file) for file in files if (file.parent / "index.html").is_file())
    return sorted(filter(None, names), key=lambda name: (name.count("/"), name))


def survey(project: Project) -> Survey:
    package, declared = manifest(project.root), dependencies(project.root)
    playwright = read_playwright_config(Reader(project))
    launch = read_launch(playwright, package.get("scripts", {}))
    configs = _vite_configs(project, launch)
    folder = project.root / (posixpath.dirname(configs[0]) if configs else "")
    of_app = dependencies(folder)
    is_vite = bool(configs) or ("vite" in declared and project.has("index.html"))
    is_spa = is_vite and not any(map(_SERVER_RENDERERS.fullmatch, of_app))
    named = [*loopback_origins(launch.env.values()), *in_env_files([folder, project.root], launch.vite_mode)]
    backends = [origin for origin in named if origin.rpartition(":")[2] not in launch.ports]
    return Survey(is_spa, playwright, launch, package.get("type") == "module", configs, backends)
