"""Picks the profile for a checkout."""

from migrator.profiles.base import Profile
from migrator.project.checkout import Project

CHAT_FLOW_HARNESS = "src/testing/chat_flow_harness.ts"


def profile_for(project: Project) -> Profile:
    config = project.config
    name = config.profile or (
        "chat-flow" if project.has(CHAT_FLOW_HARNESS) else "harness" if config.calls else ""
    )
    # Each is imported only when chosen, to keep start-up short.
    if name == "chat-flow":
        from migrator.profiles.chat_flow import ChatFlowProfile

        return ChatFlowProfile(project)
    if name == "spa":
        from migrator.profiles.spa import SpaProfile

        return SpaProfile(project)
    if name == "harness":
        from migrator.profiles.team import TeamProfile

        return TeamProfile(project)
    return Profile(project)
