"""Apps with the cookbook's chat-flow harness: Dyad, and any other that declares its own glue."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from migrator.profiles.base import Finding, Profile

if TYPE_CHECKING:
    from migrator.planning.backend import Backend, Context

_HYBRID_HARNESS = "src/testing/hybrid_chat_harness.tsx"


class ChatFlowProfile(Profile):
    """Its methods import what they need, so that commands which plan nothing start quickly."""

    name = "chat-flow"
    default_output_dir = "src/ipc/handlers/__tests__"
    default_support_dir = "src/testing/migrated"
    free_text_calls = ("po.sendPrompt", "po.chatActions.sendPrompt")

    def backends(self, context: Context) -> Sequence[Backend]:
        from migrator.rules.dyad.node import ChatFlowNode

        if "dom" in self.project.config.glue:
            from migrator.rules.dyad.own_dom import OwnGlueDom

            return [ChatFlowNode(context), OwnGlueDom(context)]
        if self.project.has(_HYBRID_HARNESS) and "node" not in self.project.config.glue:
            from migrator.rules.dyad.dom import DyadDom

            return [ChatFlowNode(context), DyadDom(context)]
        return [ChatFlowNode(context)]

    def verify_env(self) -> Mapping[str, str]:
        from migrator.rules.dyad.doctor import verify_env

        return verify_env(self.project)

    def diagnose(self) -> Sequence[Finding]:
        from migrator.rules.dyad.doctor import diagnose

        return diagnose(self.project)

    def comparable(self, comparison: str, baseline: str, snapshot: str) -> tuple[str, str]:
        from migrator.rules.dyad.transcript import comparable_files, comparable_messages

        if comparison == "messages":
            return comparable_messages(baseline, snapshot)
        return comparable_files(baseline, snapshot) if comparison == "app-files" else (baseline, snapshot)
