"""Assertions on values that, without the UI, the migrated test would have supplied itself."""

from dataclasses import replace

from migrator.codemod.mapping.api import Check, Outcome, Rewrite, Site
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.values import Ref, ingredients
from migrator.rules.dyad.app_details import APP_NAME, APP_PATH, APP_ROW
from migrator.rules.dyad.chat_state import flow_of
from migrator.rules.dyad.context_picker import PATHS
from migrator.rules.dyad.replies import TEXT
from migrator.rules.dyad.settings import SET_BY_CONTROL, SETTING_READ_BACK, awaiting_turn

_SETTINGS = "po.settings.recordSettings()"
_SUPPLIED = replace(
    SETTING_READ_BACK,
    message="the test checks the app's name or URL, which without the UI the test would have written itself",
)
_CHAT_ID = Check(
    "projected", "the URL is built from the open chat's id, so the router is not seen", reads_back=True
)
_IS_THERE = ("toBeTruthy", "toBeDefined")


def review_assertion(site: Site, rewrite: Rewrite) -> Outcome:
    call, flow = site.call, flow_of(site)
    if not call.is_matcher or not rewrite.check or call.member == "toPass" or is_handle(call.receiver):
        return rewrite
    refs = [each for each in ingredients(call.receiver) if isinstance(each, Ref)]
    paths = {ref.path for ref in refs}
    # The app wrote the file's content, wherever the file's name came from.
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
        if not keys or not keys <= flow.written_settings | flow.control_settings:
            return SETTING_READ_BACK
        if keys <= flow.written_settings:
            return replace(rewrite, check=Check(reads_back=True))
        return replace(rewrite, check=SET_BY_CONTROL, state=awaiting_turn(site))
    read_off_page = {ref.member for ref in refs if ref.parent and ref.parent.kind == "locator"}
    if "textContent" in read_off_page:
        # The replies lack the renderer's words, so their absence there proves nothing.
        return NEEDS_DOM if "not" in call.modifiers else replace(rewrite, check=TEXT)
    if "count" in read_off_page:
        return replace(rewrite, check=PATHS)
    if paths & {"page.url()", APP_NAME, APP_PATH}:
        if flow.has_changed_app and "page.url()" not in paths:
            return replace(rewrite, check=APP_ROW)
        if not only_exists:
            return _SUPPLIED
        return replace(rewrite, check=_CHAT_ID if "page.url()" in paths else Check(reads_back=True))
    return rewrite
