"""Which way a project's tests migrate: rewritten for a harness, or in place."""

from typing import Literal

from migrator.project.checkout import Project

# "old-web" is a web app with the generated files of 0.1.0 or 0.2.0, which `init --install` turns back.
Route = Literal["harness", "web", "old-web"]

CHAT_FLOW_HARNESS = "src/testing/chat_flow_harness.ts"


def route_of(project: Project) -> Route:
    config = project.config
    if config.profile in ("spa", "web"):
        return "old-web"
    return "harness" if config.profile or config.calls or project.has(CHAT_FLOW_HARNESS) else "web"
