"""The DOM target of a chat-flow app that brings its own glue."""

from migrator.planning.dom.backend import DomBackend
from migrator.profiles.dyad.node import chat_flow_actions
from migrator.readers.scope import Call


class OwnGlueDom(DomBackend):
    suffix = ".dom.integration.test"
    replaced_fixtures = frozenset({"po", "page", "electronApp"})

    @property
    def glue(self) -> str:
        return self.project.config.glue["dom"]

    def is_action(self, call: Call) -> bool:
        return call.name in chat_flow_actions()
