"""The DOM target of a chat-flow app that brings its own glue."""

from collections.abc import Iterable
from functools import cached_property

from migrator.codemod.mapping.registry import known_checks
from migrator.codemod.planning.class_fields import ClassFields
from migrator.codemod.planning.dom.backend import DomBackend
from migrator.codemod.planning.replaced_checks import Accounts
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.specs import SourceTest
from migrator.model import Gap
from migrator.rules.dyad.profile.node import chat_flow_actions


class OwnGlueDom(DomBackend):
    suffix = ".dom.integration.test"
    replaced_fixtures = frozenset({"po", "page", "electronApp"})

    @property
    def glue(self) -> str:
        return self.project.config.glue["dom"]

    @cached_property
    def _fields(self) -> ClassFields:
        return ClassFields(self.context, self.profile.output_dir, runs_page_objects=True)

    def is_action(self, call: Call) -> bool:
        return call.name in chat_flow_actions()

    def inspect_test(self, test: SourceTest) -> Iterable[Gap]:
        accounts = Accounts({*self.project.config.accounts_for, *known_checks("dyad")})
        launch = test.fixtures.get("electronApp")
        return (*(accounts.of_fixture(launch) if launch else ()), *self._fields.gaps(test.spec.path))
