"""An app's details page: renaming, copying, moving and deleting it, and connecting it to Supabase."""

import re
from dataclasses import replace
from typing import Any

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.obstacles import NEEDS_DOM
from migrator.codemod.reader.values import Ref, Unknown
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import flow_of, from_chat_list, helper
from migrator.rules.dyad.locators import Locator, name_code
from migrator.rules.dyad.screens import Control, acts, contains, expects_shown, leave_for, projected

APP_NAME = "po.appManagement.getCurrentAppName()"
APP_PATH = "po.appManagement.getCurrentAppPath()"
# The buttons that lead to a change of the app's name or folder.
CHANGING = ("testid:app-details-rename-app-button", "testid:app-details-more-options-button")
APP_ROW = projected(
    "the test sees the app as the main process returns it, not the title bar, list or details page"
)
_PATHS = (APP_PATH, "po.appManagement.getAppPath()", "path.join()")
# Later versions turn a new name into a slug for its folder. These names are already slugs.
_SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


def _open(site: Site, _: Locator) -> Outcome:
    return leave_for(flow_of(site), "details")


def _change(site: Site, function: str, *args: str, **changes: Any) -> Outcome:
    """The harness can track a changed app only if the app is in the apps folder."""
    flow = flow_of(site)
    if not flow.uses_apps_folder or flow.names_chat:
        return NEEDS_DOM
    done = {"screen": "details", "typed": None, "has_changed_app": True}
    return acts(site, function, *args, **done | changes)


def _rename(site: Site, target: Locator) -> Outcome:
    name, with_folder = flow_of(site).typed, not target.finds(_RENAME_ONLY)
    if not name or (with_folder and not _SLUG.fullmatch(name)):
        return NEEDS_DOM
    return _change(site, "renameApp", literal(name), literal({"withFolder": with_folder}))


def _copy(site: Site, target: Locator) -> Outcome:
    name, options = flow_of(site).typed, literal({"withHistory": not target.finds(_COPY_BARE)})
    if not name:
        return NEEDS_DOM
    changes = {"has_turns": False, "has_other_dumps": True, "came_from": None}
    return _change(site, "copyApp", literal(name), options, app_count=flow_of(site).app_count + 1, **changes)


def _move(site: Site, _: Locator) -> Outcome:
    return _change(site, "moveApp") if flow_of(site).dialog_paths else NEEDS_DOM


def _delete(site: Site, _: Locator) -> Outcome:
    if flow_of(site).app_count != 1:
        return NEEDS_DOM
    return _change(site, "deleteApp", page="home", screen="", has_turns=False, has_other_dumps=True)


def _open_chat(site: Site, _: Locator) -> Outcome:
    """The button opens the app's newest chat, which is the test's current chat."""
    state = replace(flow_of(site), page="chat", screen="")
    return Rewrite(from_chat_list(site, state), state=state)


def _connect_supabase(site: Site, _: Locator) -> Outcome:
    flow = flow_of(site)
    if flow.has_supabase or flow.names_chat:
        return NEEDS_DOM
    return acts(site, "connectSupabase", has_supabase=True)


_RENAME_ONLY = "button:Rename app only The folder name will remain the same."
_COPY_BARE = "button:Copy app without history"
CONTROLS = [
    Control("chat", "testid:title-bar-app-name-button", _open, "get-app"),
    Control("details", "button:Open in Chat", _open_chat),
    Control(
        "details",
        "testid:connect-supabase-button",
        _connect_supabase,
        "supabase:fake-connect-and-set-project",
    ),
    Control("details", CHANGING[0], "rename"),
    Control("rename", "textbox:Enter new app name"),
    Control("rename", "button:Continue", "rename-how"),
    Control("rename-how", "button:Recommended Rename app and folder", _rename, "rename-app"),
    Control("rename-how", _RENAME_ONLY, _rename, "rename-app"),
    Control("details", CHANGING[1], "details-menu"),
    Control("details-menu", "button:Copy app", "copy"),
    Control("copy", "textbox:New app name"),
    Control("copy", "button:Copy app with history", _copy, "copy-app"),
    Control("copy", _COPY_BARE, _copy, "copy-app"),
    Control("details-menu", "button:Move folder", "move"),
    Control("move", "button:Select Folder", _move, "change-app-location"),
    Control("details-menu", "button:Delete", "delete"),
    Control("delete", "button:Delete App", _delete, "delete-app"),
]


def _is_listed_app(site: Site, target: Locator) -> bool:
    """Whether the locator finds the current app's entry in the list of apps."""
    pieces = target.name.sources if isinstance(target.name, Unknown) and target.name.is_template else ()
    names = [each.path if isinstance(each, Ref) else each for each in pieces if each != ""]
    return (
        target.kind == "testid" and names == ["app-list-item-", APP_NAME] and flow_of(site).uses_apps_folder
    )


def click_listed_app(site: Site, target: Locator) -> Outcome | None:
    flow = flow_of(site)
    is_current = _is_listed_app(site, target) and flow.app_count == 1 and not flow.has_changed_app
    return leave_for(flow, "details") if is_current else None


def check_details(site: Site, target: Locator) -> Outcome | None:
    flow = flow_of(site)
    if _is_listed_app(site, target):
        name = name_code(site, target, ("appName",))
        return contains(site, f"await {helper(site, 'appNames')}", name, APP_ROW)
    if flow.screen != "details" or not flow.has_changed_app:
        return None
    is_path = target.kind == "text" and isinstance(target.name, Ref) and target.name.path in _PATHS
    is_name = target.kind == "heading" and target.within and target.within.finds("testid:app-details-page")
    if not is_path and not is_name:
        return None
    shown = f"(await {helper(site, 'appDetails')}).{'resolvedPath' if is_path else 'name'}"
    # Playwright ignores case, so a case-sensitive check for absence would prove less.
    if not expects_shown(site):
        return NEEDS_DOM
    matcher = "toBe" if target.is_exact else "toContain"
    return Rewrite(f"expect({shown}).{matcher}({name_code(site, target)})", APP_ROW)


@rule("app-list", calls=["po.appManagement.showAppList", "po.appManagement.isCurrentAppNameNone"])
def app_list(site: Site) -> Outcome:
    """Showing the app list needs no code. A check that no app is selected checks that no app is left.

    Before:
        await po.sendPrompt("hi");
        await po.page.getByTestId("title-bar-app-name-button").click();
        await po.appManagement.clickAppDetailsMoreOptions();
        await po.page.getByRole("button", { name: "Delete" }).click();
        await po.page.getByRole("button", { name: "Delete App" }).click();
        await po.appManagement.isCurrentAppNameNone();

    After:
        await deleteApp(harness);
        expect(await appNames(harness)).toHaveLength(0);
    """
    if site.call.member == "showAppList":
        return Rewrite("")
    if flow_of(site).just_closed != "delete":
        return NEEDS_DOM
    return Rewrite(f"expect(await {helper(site, 'appNames')}).toHaveLength(0)", APP_ROW)
