"""The version pane."""

import re
from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.rules.dyad.chat_state import flow_of, helper
from migrator.rules.dyad.locators import Locator
from migrator.rules.dyad.screens import Control, acts, expects_shown, projected

_COUNT = projected(
    "the test counts the versions that the main process lists, and does not see the chat's header"
)


def _number(prefix: str, target: Locator) -> str:
    found = re.fullmatch(rf"{prefix}([1-9]\d*)", target.name) if isinstance(target.name, str) else None
    return found[1] if found else ""


def _has_versions(site: Site, count: str) -> str:
    return f"expect(await {helper(site, 'listVersions')}).toHaveLength({count})"


def _open(site: Site, target: Locator) -> Outcome:
    """The button is named for the number of versions."""
    flow, count = flow_of(site), _number("Version ", target)
    if not count or flow.is_streaming or flow.names_chat:
        return NEEDS_DOM
    return Rewrite(_has_versions(site, count), state=replace(flow, screen="versions"))


def _check_out(site: Site, target: Locator) -> Outcome:
    number = _number("version-row-", target)
    return acts(site, "checkOutVersion", number, screen="version", version=number) if number else NEEDS_DOM


def _restore(site: Site, _: Locator) -> Outcome:
    return acts(site, "restoreVersion", flow_of(site).version, screen="", has_other_dumps=True)


CONTROLS = [
    Control("chat", "button:Version *", _open, "checkout-version"),
    Control("versions", "testid:version-row-*", _check_out),
    Control("version", "button:Restore to this version", _restore, "revert-version"),
]


def check_count(site: Site, target: Locator) -> Outcome | None:
    """Before the first turn, only the chat's header names a version."""
    flow, count = flow_of(site), _number("Version ", target)
    if flow.place != "chat" or flow.has_turns or flow.names_chat or target.kind != "text" or target.within:
        return None
    return Rewrite(_has_versions(site, count), _COUNT) if count and expects_shown(site) else None
