"""Where a Vite app keeps its configuration, and what its tests need."""

import posixpath
from collections.abc import Mapping, Sequence
from functools import cached_property

from migrator.codemod.profiles.base import Profile
from migrator.codemod.reader.values import Arr
from migrator.errors import InputError
from migrator.model import Finding
from migrator.project.config import CONFIG_NAME

# The second is for a package that is not an ES module.
VITEST_CONFIGS = ("vitest.migrated.config.ts", "vitest.migrated.config.mts")
SETTINGS_MODULE = "spa-settings"
VITE_CONFIGS = tuple(f"vite.config.{ending}" for ending in ("js", "mjs", "ts", "cjs", "mts", "cts"))


class ViteApp(Profile):
    name = "spa"
    # A folder of its own keeps the tests out of the app's tsconfig and the globs of its other runners.
    default_output_dir = "migrated-tests"
    default_environment = "happy-dom"
    # The packages that the runtime builds the app with.
    bundlers: tuple[str, ...] = ("vite",)

    @property
    def support_dir(self) -> str:
        return self.project.config.support_dir or f"{self.output_dir}/support"

    @property
    def environment(self) -> str:
        return self.project.config.pages.environment or self.default_environment

    @property
    def vite_config(self) -> str:
        """Empty for an app that has none."""
        return self.project.config.spa.vite_config or next(filter(self.project.has, VITE_CONFIGS), "")

    @property
    def app_folder(self) -> str:
        return posixpath.dirname(self.vite_config) or "."

    @property
    def vitest_config(self) -> str:
        return next(filter(self.project.has, VITEST_CONFIGS), VITEST_CONFIGS[0])

    @cached_property
    def playwright_projects(self) -> Sequence[str]:
        config, wanted = self.context().playwright, self.project.config.pages.playwright_project
        given = [project.props.get("name") for project in config.projects]
        names = [name for name in given if isinstance(name, str)]
        listed = config.value.props.get("projects")
        is_known = names and names == given and isinstance(listed, Arr) and len(listed.items) == len(names)
        for name in wanted:
            if is_known and name not in names:
                key = f"{self.project.config.profile}.playwright_project"
                raise InputError(
                    f'`{key}` is "{name}", but {config.path} has {", ".join(names)}', CONFIG_NAME
                )
        if wanted:
            return list(dict.fromkeys([*(name for name in names if name in wanted), *wanted]))
        main = config.project.props.get("name")
        if not (main and isinstance(main, str)):
            return []
        # vitest tells its projects apart by name.
        others = (name for name in names if name and names.count(name) == 1 and name not in config.serving)
        return list(dict.fromkeys([main, *others]))

    def own_settings(self) -> Mapping[str, object]:
        """What this kind of app adds to the runtime's settings."""
        return {}

    def vitest_args(self) -> Sequence[str]:
        return ("--config", self.vitest_config)

    def diagnose(self) -> Sequence[Finding]:
        remedies = {
            self.vitest_config: "Run `migrate init`.",
            self.vite_config: "Correct `vite_config` under [spa] in migrate.toml.",
        }
        return [
            Finding(True, f"{path} is there")
            if self.project.has(path)
            else Finding(False, f"{path} is missing", remedy)
            for path, remedy in remedies.items()
            if path
        ]
