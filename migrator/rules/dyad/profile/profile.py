"""Apps with the cookbook's chat-flow harness: Dyad, and any other that declares its own glue."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from migrator.codemod.mapping.context import Context
from migrator.codemod.planning.backend import Backend
from migrator.codemod.profiles.base import Profile
from migrator.model import DoctorCheck
from migrator.project.route import CHAT_FLOW_HARNESS
from migrator.rules.dyad.profile.card_names import comparable_card
from migrator.rules.dyad.profile.doctor import diagnose, missing_electron, verify_env
from migrator.rules.dyad.profile.dom import DyadDom
from migrator.rules.dyad.profile.dom_components import StubbedComponents
from migrator.rules.dyad.profile.node import ChatFlowNode
from migrator.rules.dyad.profile.own_dom import OwnGlueDom
from migrator.rules.dyad.profile.transcript import comparable_files, comparable_messages

_HYBRID_HARNESS = "src/testing/hybrid_chat_harness.tsx"


class ChatFlowProfile(Profile):
    name = "chat-flow"
    default_output_dir = "src/ipc/handlers/__tests__"
    default_support_dir = "src/testing/migrated"
    rule_families = ("dyad", "playwright")
    free_text_calls = ("po.sendPrompt", "po.chatActions.sendPrompt")
    routine_calls = ("po.setUp", *free_text_calls)

    def is_evident(self) -> bool:
        return self.project.has(CHAT_FLOW_HARNESS)

    def backends(self, context: Context) -> Sequence[Backend]:
        if "dom" in self.project.config.glue:
            return [ChatFlowNode(context, self), OwnGlueDom(context, self)]
        if self.project.has(_HYBRID_HARNESS) and "node" not in self.project.config.glue:
            return [ChatFlowNode(context, self), DyadDom(context, self)]
        return [ChatFlowNode(context, self)]

    def verify_env(self) -> Mapping[str, str]:
        names = StubbedComponents(self.project).as_variables() if self.project.has(_HYBRID_HARNESS) else {}
        return verify_env(self.project) | names

    def why_originals_cannot_run(self) -> str:
        return missing_electron(self.project.root)

    def diagnose(self) -> Sequence[DoctorCheck]:
        return diagnose(self.project)

    def comparable(self, comparison: str, baseline: str, snapshot: str) -> tuple[str, str]:
        if comparison == "card":
            return comparable_card(baseline, snapshot)
        if comparison == "messages":
            return comparable_messages(baseline, snapshot)
        return comparable_files(baseline, snapshot) if comparison == "app-files" else (baseline, snapshot)


PROFILE = ChatFlowProfile
