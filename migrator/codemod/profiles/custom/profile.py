"""A team's own in-process harness, which migrate.toml describes."""

from __future__ import annotations

from collections.abc import Sequence

from migrator.codemod.mapping.context import Context
from migrator.codemod.planning.backend import Backend
from migrator.codemod.profiles.base import Profile
from migrator.codemod.profiles.custom.node import TeamNode


class TeamProfile(Profile):
    name = "harness"
    rank = 1
    rule_families = ("playwright",)

    def is_evident(self) -> bool:
        return bool(self.project.config.calls)

    def backends(self, context: Context) -> Sequence[Backend]:
        return [TeamNode(context, self)]


PROFILE = TeamProfile
