"""Assertions on values that, without the UI, the migrated test would have supplied itself."""

from dataclasses import replace

from migrator.readers.values import Ref, ingredients
from migrator.rules.api import Check, Outcome, Rewrite, Site
from migrator.rules.dyad.flow import flow_of
from migrator.rules.dyad.settings import SETTING_READ_BACK

_SETTINGS = "po.settings.recordSettings()"
_APP_NAME = "po.appManagement.getCurrentAppName()"
_APP_PATH = "po.appManagement.getCurrentAppPath()"
_SUPPLIED = replace(
    SETTING_READ_BACK,
    message="it checks the app's name or URL, which without the UI the test would have written itself",
)
_CHAT_ID = Check(
    "projected", "the URL is built from the open chat's id, so the router is not seen", reads_back=True
)
_IS_THERE = ("toBeTruthy", "toBeDefined")


def review_assertion(site: Site, rewrite: Rewrite) -> Outcome:
    call = site.call
    if not call.is_matcher or not rewrite.check or call.member == "toPass":
        return rewrite
    refs = [each for each in ingredients(call.receiver) if isinstance(each, Ref)]
    paths = {ref.path for ref in refs}
    # A file's content is the app's own doing, whatever name led to it.
    if (
        any(path.startswith(("fs", "child_process", "window.electron")) for path in paths)
        and _SETTINGS not in paths
    ):
        reads_settings_file = "user-settings.json" in ingredients(call.receiver)
        asks_for_settings = "get-user-settings" in ingredients(call.receiver)
        return SETTING_READ_BACK if reads_settings_file or asks_for_settings else rewrite
    only_exists = call.member in _IS_THERE and not call.modifiers
    only_exists |= call.member == "toBeNull" and call.modifiers == ("not",)
    if _SETTINGS in paths:
        keys = {ref.member for ref in refs if ref.parent and ref.parent.path == _SETTINGS}
        if not keys or not keys <= flow_of(site).written_settings:
            return SETTING_READ_BACK
        return replace(rewrite, check=Check(reads_back=True))
    if paths & {"page.url()", _APP_NAME, _APP_PATH}:
        if not only_exists:
            return _SUPPLIED
        return replace(rewrite, check=_CHAT_ID if "page.url()" in paths else Check(reads_back=True))
    return rewrite
