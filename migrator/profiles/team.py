"""A team's own in-process harness, which migrate.toml describes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from migrator.profiles.base import Profile

if TYPE_CHECKING:
    from migrator.planning.backend import Backend, Context


class TeamProfile(Profile):
    name = "harness"

    def backends(self, context: Context) -> Sequence[Backend]:
        from migrator.rules.custom.node import TeamNode

        return [TeamNode(context)]
