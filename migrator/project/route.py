"""Which way a project's tests migrate: rewritten for a harness, or in place."""

from typing import Literal

from migrator.errors import InputError
from migrator.project.checkout import Project

# "old-web" is a web app with the generated files of 0.1.0 or 0.2.0, which `init --install` turns back.
Route = Literal["harness", "web", "old-web"]

CHAT_FLOW_HARNESS = "src/testing/chat_flow_harness.ts"
OLD_VITEST_CONFIGS = ("vitest.migrated.config.ts", "vitest.migrated.config.mts")
OLD_BROWSER_CONFIG = "playwright.migrated.config.ts"
UPGRADE_STEP = "run `migrate init --install`, which turns its migrated files back into specs"


def route_of(project: Project) -> Route:
    config = project.config
    if config.profile in ("spa", "web"):
        return "old-web"
    if config.profile or config.calls or project.has(CHAT_FLOW_HARNESS):
        return "harness"
    return "old-web" if any(map(project.has, (*OLD_VITEST_CONFIGS, OLD_BROWSER_CONFIG))) else "web"


def require_upgraded(project: Project) -> None:
    """Before the upgrade, some tests may be in no spec, and a run would leave them out."""
    if route_of(project) == "old-web":
        raise InputError(f"an earlier migrate set up this web app; first {UPGRADE_STEP}")
