"""Where a Vite app keeps its configuration, and what its tests need."""

import posixpath
from collections.abc import Mapping, Sequence

from migrator.profiles.base import Finding, Profile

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
